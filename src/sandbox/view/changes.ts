import { chmodSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import type { FileChange } from '../../core/rehearsal.js';
import { namesInFolder, onDisk, statsAt } from '../../system/names.js';
import { childOf } from '../../system/paths.js';
import type { Layer } from './layer.js';
import { KERNEL_FOLDERS } from './survey.js';

/** A change, with both of its sides. */
export interface Difference extends FileChange {
  before?: Stats;
  after?: Stats;
  /** Where the new side lies, until the scratch folder goes. */
  scratch: string;
  /** The command saw a stand-in for it. */
  isHidden: boolean;
}

export interface Comparison {
  /** Whether the real folder still shows through the overlay's own. */
  showsThrough(layer: Layer, folder: string): boolean;
  /** A new time of change counts, as for `touch`. */
  countsTimes: boolean;
  /** A deleted folder is not listed further than this. */
  maxFiles: number;
}

/** How the layers differ from the real files. No link is followed, and nothing may still run in them. */
export function differencesIn(layers: readonly Layer[], comparison: Comparison): Difference[] {
  const found: Difference[] = [];
  for (const layer of layers) new Comparer(layer, comparison, found).compare(layer.top, true, false);
  return found.sort((a, b) => (a.path < b.path ? -1 : 1));
}

class Comparer {
  private readonly layer: Layer;
  private readonly comparison: Comparison;
  private readonly found: Difference[];
  private readonly placedIn = new Map<string, string[]>();

  constructor(layer: Layer, comparison: Comparison, found: Difference[]) {
    [this.layer, this.comparison, this.found] = [layer, comparison, found];
    for (const path of layer.isOverlay ? [] : layer.placed.keys()) {
      const siblings = this.placedIn.get(dirname(path)) ?? [];
      if (path !== layer.top) siblings.push(path);
      this.placedIn.set(dirname(path), siblings);
    }
  }

  /** Below what was a link or a file, nothing is real. */
  compare(path: string, mayBeReal: boolean, isRemade: boolean): void {
    const scratch = this.layer.at(path);
    const [placed, after] = [this.layer.placed.get(path), statsAt(scratch)];
    const isPlaced = after !== undefined && placed?.ino === after.ino;
    if (isPlaced && !after.isDirectory() && placed.ctimeMs === after.ctimeMs && isAlike(placed, after)) return;
    const real = mayBeReal ? statsAt(path) : undefined;
    // An overlay marks a deletion with a device.
    if (!after || after.isCharacterDevice()) {
      this.deleteAll(path, real);
      return;
    }
    const needed = after.isDirectory() ? 0o500 : 0o400;
    if (!after.isSymbolicLink() && (after.mode & needed) !== needed) chmodSync(onDisk(scratch), after.mode | needed);
    const sides = { path, before: real, after, scratch, isHidden: this.layer.standIns.has(path) };
    // What was placed, and is not real any more, another program has removed meanwhile.
    if (!real && !isPlaced) this.found.push({ ...sides, kind: 'created' });
    else if (real && this.differs(path, real, after, isPlaced ? placed : undefined))
      this.found.push({ ...sides, kind: 'changed' });
    if (after.isDirectory()) this.compareInside(path, real?.isDirectory() === true, isRemade, isPlaced);
    else if (real?.isDirectory()) this.deleteInside(path);
  }

  private compareInside(folder: string, wasFolder: boolean, isInRemade: boolean, isPlaced: boolean): void {
    const paths = new Set(namesInFolder(this.layer.at(folder)).map((name) => childOf(folder, name)));
    const gone = wasFolder ? this.goneFrom(folder, paths, isInRemade, isPlaced) : [];
    for (const path of gone) this.deleteAll(path, statsAt(path));
    for (const path of paths)
      if (!KERNEL_FOLDERS.test(path) && !this.layer.twins.has(path))
        this.compare(path, wasFolder, isInRemade || gone.length > 0);
  }

  /** A folder that was removed and made again hides all that it held, with no mark for each name. */
  private goneFrom(folder: string, present: Set<string>, isInRemade: boolean, isPlaced: boolean): string[] {
    const { layer, comparison } = this;
    if (!layer.isOverlay) return (this.placedIn.get(folder) ?? []).filter((path) => !present.has(path));
    if (isPlaced || (!isInRemade && comparison.showsThrough(layer, folder))) return [];
    return namesInFolder(folder)
      .map((name) => childOf(folder, name))
      .filter((path) => !present.has(path));
  }

  private differs(path: string, real: Stats, after: Stats, placed?: Stats): boolean {
    if (after.mode !== (placed ?? real).mode) return true;
    const scratch = onDisk(this.layer.at(path));
    if (after.isSymbolicLink() && real.isSymbolicLink())
      return !readlinkSync(scratch, 'buffer').equals(readlinkSync(onDisk(path), 'buffer'));
    if (!after.isFile() || (placed && this.layer.standIns.has(path))) return false;
    if (after.size !== real.size || (this.comparison.countsTimes && Math.abs(after.mtimeMs - real.mtimeMs) >= 1))
      return true;
    try {
      return !readFileSync(scratch).equals(readFileSync(onDisk(path)));
    } catch {
      // The real file cannot be read, and was replaced.
      return true;
    }
  }

  private deleteAll(path: string, before: Stats | undefined): void {
    if (!before) return;
    this.found.push({ path, kind: 'deleted', before, scratch: '', isHidden: this.layer.standIns.has(path) });
    if (before.isDirectory()) this.deleteInside(path);
  }

  private deleteInside(folder: string): void {
    for (const name of namesInFolder(folder)) {
      if (this.found.length > this.comparison.maxFiles) return;
      this.deleteAll(childOf(folder, name), statsAt(childOf(folder, name)));
    }
  }
}

const isAlike = (a: Stats, b: Stats): boolean => a.mode === b.mode && a.size === b.size && a.mtimeMs === b.mtimeMs;
