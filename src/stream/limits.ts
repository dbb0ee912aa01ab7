import { Failure } from '../core/failure.js';

/** Text, thinking and native arguments together. */
export const MAX_REPLY_CHARACTERS = 4_000_000;
/** Room for a whole reply on one line, with its escapes. */
export const MAX_LINE_CHARACTERS = 4 * MAX_REPLY_CHARACTERS;
export const MAX_NESTING = 64;

/** Doubtful text is read more than once. This cap on the average keeps the time linear, whatever the text. */
export const MAX_READS_PER_CHARACTER = 100;

export function tooTangled(): Failure {
  return new Failure('failed', 'The reply is a tangle of broken tool calls. Ask again, or try another model.');
}

export function tooLong(): Failure {
  const limit = MAX_REPLY_CHARACTERS.toLocaleString('en-US');
  return new Failure('failed', `The reply passed the limit of ${limit} characters. Ask for less at a time.`);
}

export function tooDeep(): Failure {
  return new Failure(
    'failed',
    `The model wrote a tool call nested more than ${MAX_NESTING} levels deep. Ask again, or try another model.`,
  );
}

/** About how many characters `value` takes as JSON. Throws when it is nested past the limit. */
export function sizeOf(value: unknown, depth = 0): number {
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 1;
  if (depth > MAX_NESTING) throw tooDeep();
  return Object.entries(value).reduce((sum, [key, item]) => sum + key.length + sizeOf(item, depth + 1), 1);
}
