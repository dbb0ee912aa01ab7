import { Chalk, type ChalkInstance } from 'chalk';
import type { Environment } from '../../core/shell.js';

export type ThemeName = 'terminal' | 'light' | 'dark';

type Colour = 'red' | 'green' | 'yellow' | 'magenta' | 'cyan' | 'dim';
export type Theme = Pick<ChalkInstance, Colour | 'level' | 'bold' | 'italic' | 'underline' | 'strikethrough'>;

/** Entries of the 256-colour table, which no colour scheme changes. */
const PALETTES: Record<Exclude<ThemeName, 'terminal'>, Record<Colour, number>> = {
  light: { red: 124, green: 28, yellow: 94, magenta: 90, cyan: 25, dim: 241 },
  dark: { red: 210, green: 114, yellow: 221, magenta: 176, cyan: 80, dim: 246 },
};

/** `terminal` uses only the 16 colours that the user's own scheme defines. */
export function themeFor(environment: Environment, isTerminal: boolean, name: ThemeName = 'terminal'): Theme {
  if (!isTerminal || environment.NO_COLOR || environment.TERM === 'dumb') return new Chalk({ level: 0 });
  if (name === 'terminal') return new Chalk({ level: 1 });
  const chalk = new Chalk({ level: 2 });
  const { level, bold, italic, underline, strikethrough } = chalk;
  const colours = Object.entries(PALETTES[name]).map(([colour, code]) => [colour, chalk.ansi256(code)]);
  return { level, bold, italic, underline, strikethrough, ...Object.fromEntries(colours) };
}
