import { createHash } from 'node:crypto';
import { type Dirent, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isCredentialPath, MAYBE_PRIVATE_NAME } from '../../command/risk/credentials.js';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../config/paths.js';
import { nameOf, onDisk, statsAt, textAt } from '../../system/names.js';
import { childOf } from '../../system/paths.js';

/** The names in a folder that a sandbox cannot simply show. */
export interface Listing {
  folders: string[];
  /** Files whose names call for a closer look. */
  suspects: string[];
  /** Links with such names. */
  links: string[];
  /** Sockets, pipes and devices. */
  channels: string[];
  /** The number of entries that had to be read. */
  cost: number;
}

const FORMAT = 1;
/** The size of a folder's own index, which it has from some 10,000 entries on. */
const LARGE_INDEX_BYTES = 256 * 1024;
/** A folder's clock ticks coarsely, so one that has just changed may change again unseen. */
const SETTLED_MS = 50;

/** Undefined when it cannot be read. The listing of a very large folder is kept in `cache` until the folder changes. */
export function listingOf(folder: string, cache: string): Listing | undefined {
  const stats = statsAt(folder);
  if (!stats || stats.size < LARGE_INDEX_BYTES || Date.now() - stats.ctimeMs < SETTLED_MS) return read(folder);
  const file = join(cache, createHash('sha256').update(folder).digest('hex'));
  const stamp = `${FORMAT} ${MAYBE_PRIVATE_NAME} ${stats.ino} ${stats.ctimeMs}\n`;
  const kept = textAt(file);
  // The last line shows that it was written whole.
  if (kept.startsWith(stamp) && kept.endsWith('}\n')) return JSON.parse(kept.slice(stamp.length));
  const listing = read(folder);
  try {
    mkdirSync(dirname(file), { recursive: true, mode: PRIVATE_FOLDER });
    if (listing) writeFileSync(file, `${stamp}${JSON.stringify({ ...listing, cost: 0 })}\n`, { mode: PRIVATE_FILE });
  } catch {
    // It is only slower without.
  }
  return listing;
}

function read(folder: string): Listing | undefined {
  const entries = entriesOf(folder);
  if (!entries) return undefined;
  const listing: Listing = { folders: [], suspects: [], links: [], channels: [], cost: entries.length };
  const isVault = isCredentialPath(childOf(folder, 'any'));
  for (const entry of entries) {
    const name = typeof entry.name === 'string' ? entry.name : nameOf(entry.name);
    if (entry.isDirectory()) listing.folders.push(name);
    else if (!entry.isFile() && !entry.isSymbolicLink()) listing.channels.push(name);
    else if (isVault || MAYBE_PRIVATE_NAME.test(name)) listing[entry.isFile() ? 'suspects' : 'links'].push(name);
  }
  return listing;
}

function entriesOf(folder: string): Dirent<string | Buffer>[] | undefined {
  try {
    const entries = readdirSync(onDisk(folder), { withFileTypes: true });
    if (!entries.some(({ name }) => name.includes('\ufffd'))) return entries;
    return readdirSync(onDisk(folder), { withFileTypes: true, encoding: 'buffer' });
  } catch {
    return undefined;
  }
}
