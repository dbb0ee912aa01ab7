import { Chalk, type ChalkInstance } from 'chalk';
import type { Environment } from '../../core/shell.js';

export type ThemeName = 'terminal' | 'light' | 'dark';

const COLOURS = ['red', 'green', 'yellow', 'magenta', 'cyan', 'dim'] as const;
type Colour = (typeof COLOURS)[number];
export type Theme = Pick<ChalkInstance, Colour | 'level' | 'bold' | 'italic' | 'underline' | 'strikethrough'>;

/** Entries of the 256-colour table, which no colour scheme changes. */
const PALETTES: Record<Exclude<ThemeName, 'terminal'>, Record<Colour, number>> = {
  light: { red: 124, green: 28, yellow: 94, magenta: 90, cyan: 25, dim: 241 },
  dark: { red: 210, green: 114, yellow: 221, magenta: 176, cyan: 80, dim: 246 },
};

/** `terminal` uses only the 16 colours that the user's own scheme defines. */
export function themeFor(environment: Environment, isTerminal: boolean, name: ThemeName = 'terminal'): Theme {
  const isPlain = !isTerminal || environment.NO_COLOR || environment.TERM === 'dumb';
  const palette = name === 'terminal' ? undefined : PALETTES[name];
  const chalk = new Chalk({ level: isPlain ? 0 : palette ? 2 : 1 });
  const { level, bold, italic, underline, strikethrough } = chalk;
  const colours = COLOURS.map((colour) => [colour, palette ? chalk.ansi256(palette[colour]) : chalk[colour]]);
  return { level, bold, italic, underline, strikethrough, ...Object.fromEntries(colours) };
}
