import { constants } from 'node:fs';
import { isAllowed } from '../system/names.js';
import { selfAndAncestors } from '../system/paths.js';
import type { FileState, FileStates } from './file-state.js';
import { pacer } from './pace.js';
import { type Tree, type WalkOptions, walk } from './walk.js';

export interface Caps {
  bytes: number;
  entries: number;
  scanMs: number;
}

/** The paths gathered for a checkpoint so far, counted against its caps. */
export class Inventory {
  readonly entries: FileStates = new Map();
  /** The files that are too large, or cannot be read. */
  readonly uncopied = new Set<string>();
  /** Of the files that will be copied. */
  bytes = 0;
  /** The folders that were taken without what is in them. */
  readonly unentered = new Set<string>();
  private readonly caps: Caps;
  private readonly walking: WalkOptions & { deadline: number };

  constructor(caps: Caps, stateFolder: string, signal: AbortSignal | undefined) {
    this.caps = caps;
    const skips = (path: string): boolean => path === stateFolder || this.holds(path);
    this.walking = { skips, deadline: performance.now() + caps.scanMs, pause: pacer(signal) };
  }

  get isOutOfTime(): boolean {
    return performance.now() > this.walking.deadline;
  }

  /** What is at the path and not held yet. Undefined past a cap. */
  look(path: string, options: Pick<WalkOptions, 'rules' | 'maxEntries'> = {}): Promise<Tree | undefined> {
    const room = this.caps.entries - this.entries.size;
    return walk(path, { ...this.walking, ...options, maxEntries: Math.min(room, options.maxEntries ?? room) });
  }

  bytesWith(entries: FileStates): number {
    let { bytes } = this;
    for (const { kind, size } of entries.values()) if (kind === 'file') bytes += size;
    return bytes;
  }

  /** The fewest of these files that must go uncopied for the rest to fit. */
  overCap(entries: FileStates): string[] {
    let excess = this.bytesWith(entries) - this.caps.bytes;
    const files = excess > 0 ? [...entries].filter(([, { kind }]) => kind === 'file') : [];
    const dropped: string[] = [];
    for (const [path, { size }] of files.sort(([, a], [, b]) => b.size - a.size)) {
      if (excess <= 0) break;
      dropped.push(path);
      excess -= size;
    }
    return dropped;
  }

  take(entries: FileStates, uncopied: Iterable<string> = []): void {
    for (const path of uncopied) if (entries.get(path)?.kind === 'file') this.uncopied.add(path);
    const user = process.getuid?.();
    entries.forEach((entry, path) => {
      this.entries.set(path, entry);
      if (entry.kind === 'folder') this.unentered.delete(path);
      if (entry.kind !== 'file') return;
      const isSurelyReadable = user === 0 || (entry.uid === user && entry.mode & 0o400);
      if (!isSurelyReadable && !isAllowed(path, constants.R_OK)) this.uncopied.add(path);
      if (!this.uncopied.has(path)) this.bytes += entry.size;
    });
  }

  /** Takes a folder without what is in it. */
  takeAlone(path: string, entry: FileState): void {
    if (this.entries.has(path)) return;
    this.entries.set(path, entry);
    this.unentered.add(path);
  }

  /** Whether a file that is at the path, or comes to be, would be seen. */
  covers(path: string): boolean {
    const nearest = [...selfAndAncestors(path)].find((at) => this.entries.has(at));
    return nearest !== undefined && this.holds(nearest);
  }

  private holds(path: string): boolean {
    const entry = this.entries.get(path);
    return entry !== undefined && !entry.isUnlisted && !this.unentered.has(path);
  }
}
