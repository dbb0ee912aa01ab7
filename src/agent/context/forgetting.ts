import { type HistoryEntry, requestLinesOf } from '../../core/messages.js';
import { SHORTENED } from './compaction.js';

const FORGOTTEN = '[The user had this forgotten.]';
const WORD = /[\p{L}\p{N}]+/gu;
const COMPOUND = /[\p{L}\p{N}]+(?:[-_.@/][\p{L}\p{N}]+)+/gu;
/** A word that is no plain prose: a number, a code or a name in capitals. */
const STANDS_OUT = /^(?=.{4})(?:.*\p{N}|.+\p{Lu})/u;
const WORDS_IN_A_QUOTE = 4;

/**
 * Gives the function that leaves of an entry only what the user and the model said, less each line in which the model
 * quotes what `entries` showed it. It keeps what is known to be safe, so that no new source of text can be missed.
 */
export function forgetterOf(entries: readonly HistoryEntry[]): (entry: HistoryEntry) => HistoryEntry {
  const shown = new Set(
    entries.flatMap(({ message }) => (message.role === 'assistant' ? [] : marksOf(message.content))),
  );
  for (const { request = '', goal = '' } of entries)
    for (const mark of marksOf(`${goal}\n${request}`)) shown.delete(mark);
  const unquoted = (text: string): string =>
    text.replace(/.+/g, (line) => (marksOf(line).some((mark) => shown.has(mark)) ? FORGOTTEN : line));
  const unquoteStrings = (_: string, value: unknown): unknown => (typeof value === 'string' ? unquoted(value) : value);

  return (entry) => {
    const { message, request, goal } = entry;
    const gist = requestLinesOf(entry);
    if (message.role === 'tool') return { message: { ...message, content: FORGOTTEN }, gist };
    if (message.role === 'assistant') {
      const calls = message.calls.map((call) => ({
        ...call,
        args: JSON.parse(JSON.stringify(call.args), unquoteStrings),
      }));
      return { message: { role: 'assistant', content: unquoted(message.content), calls }, gist };
    }
    const digest = goal === undefined ? [] : [SHORTENED, `First request: ${goal}`, ...gist];
    const content = [...digest, request].filter(Boolean).join('\n') || FORGOTTEN;
    return { message: { role: 'user', content }, request, goal, gist, requestLines: entry.requestLines };
  };
}

/** What a quote of this text would have in common with it. */
function marksOf(text: string): string[] {
  const words = text.match(WORD) ?? [];
  const runs = words.slice(WORDS_IN_A_QUOTE - 1).map((_, at) => words.slice(at, at + WORDS_IN_A_QUOTE).join(' '));
  return [...words.filter((word) => STANDS_OUT.test(word)), ...(text.match(COMPOUND) ?? []), ...runs];
}
