import { dirname, join } from 'node:path';
import { type WalkEntry, type WalkOptions, walk } from './walk.js';

export interface ListingOptions extends WalkOptions {
  maxBytes: number;
  /** The folder as its reader calls it. Every path starts with this, so that it can be used as it is. */
  shownAs?: string;
  onCut?(): void;
}

const MAX_ENTRIES = 200;
const MAX_WALK_MS = 10_000;

/** One path a line. When not all fit, the shallowest stay, and a folder that was not opened ends in a slash. */
export async function listFolder(folder: string, options: ListingOptions): Promise<string> {
  const { shownAs = '.', glob } = options;
  const { entries, isWhole } = await gather(folder, options);
  const opened = new Set(entries.map(({ path }) => dirname(path)));
  const lines = entries
    .filter(({ path }) => !opened.has(path))
    .map(({ path, kind }) => onOneLine(join(shownAs, path)) + (kind === 'folder' ? '/' : ''))
    .sort();
  if (!isWhole) options.onCut?.();
  if (!isWhole) lines.push('[There is more. List one folder, or give a narrower glob.]');
  return lines.join('\n') || `[No files${glob ? ` match ${glob}` : ''}, apart from any that git ignores.]`;
}

async function gather(folder: string, options: ListingOptions): Promise<{ entries: WalkEntry[]; isWhole: boolean }> {
  const deadline = performance.now() + MAX_WALK_MS;
  const entries: WalkEntry[] = [];
  let room = options.maxBytes;
  for await (const batch of walk(folder, options)) {
    // Subfolders go first, so that a folder of many files cannot hide them.
    for (const entry of batch.toSorted((a, b) => Number(b.kind === 'folder') - Number(a.kind === 'folder'))) {
      room -= Buffer.byteLength(join(options.shownAs ?? '.', entry.path)) + 2;
      if (room < 0 || entries.length === MAX_ENTRIES) return { entries, isWhole: false };
      entries.push(entry);
    }
    if (performance.now() > deadline) return { entries, isWhole: false };
  }
  return { entries, isWhole: true };
}

/** A name with a line break in it must not read as two files. */
export function onOneLine(path: string): string {
  return /\p{Cc}/u.test(path) ? JSON.stringify(path) : path;
}
