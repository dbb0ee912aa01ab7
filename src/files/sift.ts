import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { formatOf } from '../documents/format.js';
import { decode } from '../system/text.js';
import { onlyLooksLikeText } from './text-file.js';

const MAX_FILE_BYTES = 256 * 1024;
/** The keyboard is heard after each slice of work. */
const SLICE_MS = 15;

export interface Sieve {
  matcher: RegExp;
  /** Runs the matching, within a time limit where one is needed. */
  guard<T>(match: () => T): T;
  signal: AbortSignal;
  isLate(): boolean;
}

/** The files that may have a matching line. Small ones are read in one go, since a stream for each costs ten times more. */
export async function siftFiles(
  root: string,
  files: string[],
  { matcher, guard, signal, isLate }: Sieve,
): Promise<string[]> {
  const likely: string[] = [];
  for (let next = 0; next < files.length && !isLate(); ) {
    const slice: { file: string; lines: string[] | undefined }[] = [];
    for (const until = performance.now() + SLICE_MS; next < files.length && performance.now() < until; next++) {
      const file = files[next] as string;
      slice.push({ file, lines: linesIfSmall(join(root, file)) });
    }
    const kept = guard(() => slice.filter(({ lines }) => lines?.some((line) => matcher.test(line)) ?? true));
    likely.push(...kept.map(({ file }) => file));
    await nextTurn();
    signal.throwIfAborted();
  }
  return likely;
}

/** Undefined when only the full search can tell. */
function linesIfSmall(path: string): string[] | undefined {
  try {
    const found = statSync(path);
    if (!found.isFile() || found.size > MAX_FILE_BYTES) return undefined;
    const bytes = readFileSync(path);
    if (formatOf(bytes, path)) return undefined;
    const text = onlyLooksLikeText(bytes) ? undefined : decode(bytes)?.text;
    if (text === undefined) return [];
    return /\r(?!\n)/.test(text) ? undefined : text.split(/\r?\n/);
  } catch {
    return undefined;
  }
}
