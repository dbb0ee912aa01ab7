import { isUtf8 } from 'node:buffer';
import { readFileSync, readlinkSync, type Stats } from 'node:fs';
import type { FileChange, Rehearsed } from '../core/rehearsal.js';
import { onDisk } from '../system/names.js';
import { HIDDEN_VALUE, Skip, USES_SECRET } from './skip.js';
import type { Difference } from './view/changes.js';

/** A change with all that it takes to make it for real. `after` is absent for a deletion. */
export interface KeptChange extends FileChange {
  /** The real file as it was at the rehearsal, to tell whether it has changed since. */
  before?: Stats;
  after?:
    | { type: 'file'; mode: number; bytes: Buffer }
    | { type: 'folder'; mode: number }
    | { type: 'link'; target: string };
}

const MAX_TEXTS = 5;
const MAX_TRIED = 50;
const MAX_TEXT_BYTES = 256 * 1024;

/** Both sides of the first few text files. */
export function textsOf(differences: readonly Difference[], isPrivate: (path: string) => boolean): Rehearsed['texts'] {
  const texts: Rehearsed['texts'] = [];
  const candidates = differences.filter(
    ({ path, before, after }) =>
      !path.includes('/.git/') &&
      [before, after].every((side) => !side || (side.isFile() && side.size <= MAX_TEXT_BYTES)),
  );
  for (const { path, scratch, before, after, isHidden } of candidates.slice(0, MAX_TRIED)) {
    if (texts.length === MAX_TEXTS) break;
    if (isPrivate(path) || isHidden) continue;
    const [old, fresh] = [before && textIn(path), after && textIn(scratch)];
    if (fresh?.includes(HIDDEN_VALUE)) throw new Skip(USES_SECRET);
    if (old !== null && fresh !== null && old !== fresh) texts.push({ path, before: old, after: fresh });
  }
  return texts;
}

/** In the order of their paths, so a folder comes before what is in it. */
export function keep(differences: readonly Difference[]): KeptChange[] {
  return differences.map(({ path, kind, before, after, scratch, isHidden }): KeptChange => {
    const change = { path, kind, before };
    if (!after) return change;
    const mode = after.mode & 0o7777;
    if (after.isDirectory()) return { ...change, after: { type: 'folder', mode } };
    if (after.isSymbolicLink()) return { ...change, after: { type: 'link', target: readlinkSync(onDisk(scratch)) } };
    if (!after.isFile() || isHidden) throw new Skip(`its change to ${path} cannot be kept`);
    const bytes = readFileSync(onDisk(scratch));
    if (bytes.includes(HIDDEN_VALUE)) throw new Skip(USES_SECRET);
    return { ...change, after: { type: 'file', mode, bytes } };
  });
}

/** Null for what is no text, or cannot be read. */
function textIn(path: string): string | null {
  try {
    const bytes = readFileSync(onDisk(path));
    return isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : null;
  } catch {
    return null;
  }
}

/** Whether something that it wrote names the path, as a link to `$PWD` would. */
export function mentions(differences: readonly Difference[], path: string): boolean {
  return differences.some(({ scratch, after }) => {
    if (after?.isSymbolicLink()) return readlinkSync(onDisk(scratch)).includes(path);
    return after?.isFile() && after.size <= MAX_TEXT_BYTES && readFileSync(onDisk(scratch)).includes(path);
  });
}
