import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { isAllowed, onDisk, statsAt } from '../../system/names.js';

import { HIDDEN_VALUE } from '../skip.js';

const { R_OK, W_OK, X_OK, COPYFILE_FICLONE } = fs.constants;
const OWNER_BITS = [R_OK, W_OK, X_OK];
const PERMISSIONS = 0o7777;
const NOWHERE = '/dev/closed';

/**
 * A scratch folder that stands for the real folder `top`: the upper half of an overlay, or a copy. Its methods take
 * real paths. What it places has the time of access 0, which the kernel moves on at the first use.
 */
export class Layer {
  readonly top: string;
  readonly isOverlay: boolean;
  /** How each thing was when the command started. */
  readonly placed = new Map<string, fs.Stats>();
  readonly standIns = new Set<string>();
  /** The further names of links that lead nowhere. */
  readonly twins = new Set<string>();
  private readonly scratch: string;
  private readonly folders = new Set<string>();

  constructor(top: string, scratch: string, isOverlay: boolean) {
    [this.top, this.scratch, this.isOverlay] = [top, scratch, isOverlay];
    fs.mkdirSync(scratch, { recursive: true });
    this.folders.add(top);
  }

  /** Where a real path lies in the scratch folder. */
  at(path: string): string {
    return this.top === '/' ? this.scratch + path : this.scratch + path.slice(this.top.length);
  }

  addFolder(path: string): void {
    if (this.folders.has(path)) return;
    fs.mkdirSync(this.place(path));
    this.folders.add(path);
  }

  addLink(path: string, target: string | Buffer = NOWHERE): void {
    const at = this.place(path);
    fs.symlinkSync(target, at);
    fs.lutimesSync(at, 0, target === NOWHERE ? 0 : secondsOf(statsAt(path)?.mtimeMs));
    this.placed.set(path, fs.lstatSync(at));
  }

  /** One link under many names in a folder, which takes a fraction of the time of as many links. */
  addLinks(first: string, others: readonly string[]): void {
    this.addLink(first);
    const link = onDisk(this.at(first));
    for (const path of others) {
      fs.linkSync(link, onDisk(this.at(path)));
      this.twins.add(path);
    }
    this.placed.set(first, fs.lstatSync(link));
  }

  has(path: string): boolean {
    return this.placed.has(path) || this.twins.has(path);
  }

  addCopy(path: string, real: fs.Stats): void {
    const at = this.place(path);
    fs.copyFileSync(onDisk(path), at, COPYFILE_FICLONE);
    fs.chmodSync(at, modeFor(path, real));
    fs.utimesSync(at, secondsOf(real.atimeMs), secondsOf(real.mtimeMs));
    this.placed.set(path, fs.lstatSync(at));
  }

  /** A file of the same name, size, mode and age that holds a mark, or `text`. Returns its open descriptor. */
  addStandIn(path: string, real: fs.Stats, text?: string): number {
    const descriptor = fs.openSync(this.place(path), 'wx');
    // `cp` and `grep` would skip a file that is all hole without reading it.
    fs.writeSync(descriptor, text ?? `${HIDDEN_VALUE}\n`);
    if (text === undefined) fs.ftruncateSync(descriptor, real.size);
    this.standIns.add(path);
    fs.fchmodSync(descriptor, modeFor(path, real));
    fs.futimesSync(descriptor, 0, secondsOf(real.mtimeMs));
    this.placed.set(path, fs.fstatSync(descriptor));
    return descriptor;
  }

  /** Gives the folders their real modes and times, deepest first, once nothing more goes into them. */
  finish(): void {
    for (const path of [...this.folders].reverse()) {
      const [at, real] = [onDisk(this.at(path)), statsAt(path)];
      fs.utimesSync(at, 0, secondsOf(real?.mtimeMs));
      if (real) fs.chmodSync(at, modeFor(path, real));
      this.placed.set(path, fs.lstatSync(at));
    }
  }

  private place(path: string): string | Buffer {
    this.addFolder(dirname(path));
    return onDisk(this.at(path));
  }
}

const secondsOf = (milliseconds = 0): number => Math.max(0, milliseconds) / 1000;

/** All in a layer is the user's own, so for what is another's the owner's bits say what the user may really do. */
function modeFor(path: string, { mode, uid }: fs.Stats): number {
  if (uid === process.geteuid?.()) return mode & PERMISSIONS;
  const allowed = OWNER_BITS.reduce((bits, bit) => (isAllowed(path, bit) ? bits | bit : bits), 0);
  return (mode & PERMISSIONS & ~0o700) | (allowed << 6);
}
