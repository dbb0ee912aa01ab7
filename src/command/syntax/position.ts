import type { Context } from './command.js';

const MAX_NESTING = 64;

/** Where the walk is. */
export interface Position {
  context: Context;
  /** The text that the nodes' offsets index. */
  source: string;
  /** Whether that text is the line itself. */
  inLine: boolean;
  aliases?: ReadonlyMap<string, string>;
  placeholder?: string;
  depth: number;
}

export class LimitPassed extends Error {}

export function within(at: Position, context: Partial<Context>): Position {
  return { ...at, context: { ...at.context, ...context } };
}

export function deeper(at: Position): Position {
  if (at.depth >= MAX_NESTING) throw new LimitPassed(`nested more than ${MAX_NESTING} deep`);
  return { ...at, depth: at.depth + 1 };
}
