import { Chalk, type ChalkInstance } from 'chalk';
import type { Environment } from '../../core/shell.js';

export type Theme = ChalkInstance;
export type Style = (text: string) => string;

/** Only the 16 colours that the user's terminal defines, so that light and dark schemes both work. */
export function themeFor(environment: Environment, isTerminal: boolean): Theme {
  const coloured = isTerminal && !environment.NO_COLOR && environment.TERM !== 'dumb';
  return new Chalk({ level: coloured ? 1 : 0 });
}
