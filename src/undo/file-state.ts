import { createHash } from 'node:crypto';
import { createReadStream, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { type Attributes, readAttributes } from '../system/attributes.js';
import { nameOf, onDisk } from '../system/names.js';

/** Where a file's bytes are kept: in a file of the same folder as whatever lists the entry. */
export interface Copy {
  file: string;
  offset: number;
}

/** The state of one path. */
export interface FileState {
  kind: 'file' | 'folder' | 'link' | 'special';
  mode: number;
  uid: number;
  gid: number;
  size: number;
  mtimeMs: number;
  ctimeMs: number;
  inode: number;
  links: number;
  /** Of a symbolic link. */
  target?: string;
  attributes?: Attributes;
  /** SHA-256 of a file. */
  digest?: string;
  copy?: Copy;
  /** Of git's index: a digest of what is staged. The file itself changes with each `git status`. */
  staged?: string;
  /** Another hard link to the same file. */
  twin?: string;
  /** A folder whose contents were left out. */
  isUnlisted?: boolean;
}

export type FileStates = Map<string, FileState>;

export interface Change {
  path: string;
  before?: FileState;
  after?: FileState;
  /** The contents stayed: only the mode, owner, attributes or time changed. */
  keptContents?: boolean;
  /** The file came from a place that the checkpoint did not hold. */
  wasMovedIn?: boolean;
}

/** Up to this size a file is read in one piece. */
export const SMALL_FILE_BYTES = 1 << 20;
/** Node sets a time to the microsecond only, by way of a float. */
const TIME_ERROR_MS = 0.005;

export function stateOf(stats: Stats): FileState {
  const { mode, uid, gid, size, mtimeMs, ctimeMs, ino: inode, nlink: links } = stats;
  const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : stats.isSymbolicLink() ? 'link' : 'special';
  return { kind, mode: mode & 0o7777, uid, gid, size, mtimeMs, ctimeMs, inode, links };
}

/** Adds what `lstat` does not tell, all but a file's bytes. */
export function described(path: string, entry: FileState): FileState {
  if (entry.kind !== 'link') return { ...entry, attributes: readAttributes(path) };
  try {
    return { ...entry, target: nameOf(readlinkSync(onDisk(path), 'buffer')) };
  } catch {
    return entry;
  }
}

export function digestOfBytes(bytes: Uint8Array | string): string {
  return createHash('sha256').update(bytes).digest('hex');
}

/** Undefined for a file that cannot be read. */
export async function digestOfFile(path: string, size: number): Promise<string | undefined> {
  try {
    if (size <= SMALL_FILE_BYTES) return digestOfBytes(readFileSync(onDisk(path)));
    return await digestOfPieces(createReadStream(onDisk(path), { highWaterMark: SMALL_FILE_BYTES }));
  } catch {
    return undefined;
  }
}

async function digestOfPieces(pieces: AsyncIterable<Uint8Array>): Promise<string> {
  const hash = createHash('sha256');
  for await (const piece of pieces) hash.update(piece);
  return hash.digest('hex');
}

/** Any write, and any change of mode, owner or attributes, moves the ctime, which no program can set. */
export function isUntouched(was: FileState, is: FileState | Stats): boolean {
  return (
    was.ctimeMs === is.ctimeMs &&
    was.inode === ('ino' in is ? is.ino : is.inode) &&
    was.size === is.size &&
    was.mtimeMs === is.mtimeMs
  );
}

export function sameTime(a: FileState, b: FileState): boolean {
  return Math.abs(a.mtimeMs - b.mtimeMs) < TIME_ERROR_MS;
}

/** A file that was not read is judged by its size and time. */
export function sameContents(a: FileState | undefined, b: FileState | undefined): boolean {
  if (!a || !b) return a === b;
  if (a.kind !== 'file' || b.kind !== 'file') return a.kind === b.kind && a.target === b.target;
  if (a.staged && b.staged) return a.staged === b.staged;
  return a.size === b.size && (a.digest && b.digest ? a.digest === b.digest : sameTime(a, b));
}

export function sameAttributes(a: FileState, b: FileState): boolean {
  return JSON.stringify(a.attributes) === JSON.stringify(b.attributes);
}

export function sameAccess(a: FileState, b: FileState): boolean {
  return a.mode === b.mode && a.uid === b.uid && a.gid === b.gid && sameAttributes(a, b);
}

/** The name has joined other hard links, or left them. */
export function isRelinked(a: FileState, b: FileState): boolean {
  return a.kind === 'file' && a.inode !== b.inode && (a.links > 1 || b.links > 1);
}

/** All but the time. */
export function sameState(a: FileState | undefined, b: FileState | undefined): boolean {
  return sameContents(a, b) && (!a || !b || sameAccess(a, b));
}

/** In this order a folder comes before what it holds. */
export function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : 1;
}
