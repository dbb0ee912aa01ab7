import type { Context } from './command.js';

const MAX_NESTING = 64;
const MAX_SUBSTITUTIONS = 1000;
const MAX_REREAD = 400_000;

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

/** Each level reads its text again, so a long script may not be nested as deeply as a short one. */
export function deeper(at: Position, length = 0): Position {
  if (at.depth * length > MAX_REREAD) throw new LimitPassed('nested too deeply for its length');
  if (at.depth >= MAX_NESTING) throw new LimitPassed(`nested more than ${MAX_NESTING} deep`);
  return { ...at, depth: at.depth + 1 };
}

/** The parser's time grows faster than the number of substitutions that are left open. */
export function refuseManySubstitutions(source: string): void {
  if (source.split(/[$<>]\(/).length > MAX_SUBSTITUTIONS + 1)
    throw new LimitPassed(`more than ${MAX_SUBSTITUTIONS} substitutions`);
}
