import type { FileEdit } from '../core/approval.js';
import { outlineOf } from '../files/outline.js';
import type { Client, Problem } from './client.js';
import { linesOf } from './source.js';

export type FileProblem = Problem & { path: string };
type Found = FileProblem & { text: string };

const WORD = /[\p{ID_Start}_$][\p{ID_Continue}$]*/gu;
const MAX_NAMES = 30;

/**
 * The errors that the files have after the edits and had not before. The server is shown both texts, so this needs no
 * earlier look. A file that `causes` may have broken comes as an edit that changes nothing.
 */
export async function newErrors(
  client: Client,
  edits: readonly FileEdit[],
  causes: readonly FileEdit[] = [],
): Promise<FileProblem[]> {
  const errorsOf = async (side: 'before' | 'after'): Promise<Found[]> => {
    for (const { path, [side]: text } of [...causes, ...edits]) if (text !== undefined) await client.show(path, text);
    const found: Found[] = [];
    for (const { path, [side]: text } of edits) {
      if (text === undefined) continue;
      const lines = linesOf(text);
      for (const error of await client.errorsIn(path)) found.push({ ...error, path, text: lines[error.line] ?? '' });
    }
    return found;
  };
  // Most edits leave no error, and then one look is enough.
  let added = await errorsOf('after');
  const old = added.length > 0 ? await errorsOf('before') : [];
  // Lines move with an edit. So an old error is known by its words, first among those whose line reads the same.
  const wordsOf = ({ path, message }: Found): string => `${path}\0${message.replace(/\d+/g, '')}`;
  for (const keyOf of [(error: Found) => `${wordsOf(error)}\0${error.text.trim()}`, wordsOf]) {
    const byKey = new Map<string, Found[]>();
    for (const error of old.splice(0)) byKey.set(keyOf(error), [error, ...(byKey.get(keyOf(error)) ?? [])]);
    added = added.filter((error) => !byKey.get(keyOf(error))?.pop());
    old.push(...[...byKey.values()].flat());
  }
  return added;
}

/** The names through which an edit can break other files: what it took out, and the definitions that it is in. */
export function namesTouched({ path, before = '', after }: FileEdit): string[] {
  const [old, now] = [linesOf(before), linesOf(after)];
  let [from, to] = [0, old.length];
  while (from < to && old[from] === now[from]) from++;
  while (to > from && old[to - 1] === now[now.length - old.length + to - 1]) to--;
  const definitions = outlineOf(path, old);
  const names = definitions.filter(({ line }) => line > from && line <= to).map(({ name }) => name);
  let depth = Number.POSITIVE_INFINITY;
  for (const outer of definitions.filter(({ line }) => line <= from).reverse()) {
    if (outer.depth < depth) names.push(outer.name);
    depth = Math.min(depth, outer.depth);
  }
  const kept = new Set(after.match(WORD));
  const gone = (before.match(WORD) ?? []).filter((word) => !kept.has(word));
  return [...new Set([...names, ...gone])].filter((name) => /^[\p{ID_Continue}$]+$/u.test(name)).slice(0, MAX_NAMES);
}
