import { closeSync, fstatSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { statsAt } from '../../system/names.js';
import { mayHoldToken, withoutTokens } from './cleaned.js';
import type { Layer } from './layer.js';
import type { Survey } from './survey.js';

/** Something that the command met in place of the real thing. Only what was `closed` can be shown in another try. */
export interface Trip {
  path: string;
  kind: 'closed' | 'private' | 'channel' | 'large' | 'program';
  /** `path` is a folder, and which of the closed names in it was met is not known. */
  isVague?: boolean;
}

/**
 * Puts something in the place of what a command may not see, and tells afterwards whether it was used. Each has the
 * time of access 0, which the kernel moves on when it is read, listed or followed, whatever the program then says.
 */
export class Tripwires {
  private readonly wires: (Trip & { isTripped(): boolean })[] = [];
  private readonly descriptors: number[] = [];

  trips(): Trip[] {
    return this.wires.filter((wire) => wire.isTripped()).map(({ isTripped: _, ...trip }) => trip);
  }

  /** A link that leads nowhere. */
  shut(layer: Layer, path: string, kind: Trip['kind']): void {
    layer.addLink(path);
    const isTripped = (): boolean => {
      const now = statsAt(layer.at(path));
      return now?.atimeMs !== 0 || now.ino !== layer.placed.get(path)?.ino;
    };
    this.wires.push({ path, kind, isTripped });
  }

  /** Closes many paths of one folder with one wire. */
  shutTogether(layer: Layer, [first = '', ...others]: readonly string[]): void {
    const folder = dirname(first);
    layer.addLinks(first, others);
    const isTripped = (): boolean => {
      const [now, placed] = [statsAt(layer.at(first)), layer.placed.get(first)];
      return (
        now?.atimeMs !== 0 || now.ino !== placed?.ino || now.nlink !== placed.nlink || now.ctimeMs !== placed.ctimeMs
      );
    };
    this.wires.push({ path: folder, kind: 'closed', isVague: true, isTripped });
  }

  /** Trips when the scratch folder `at` is listed. */
  watchListing(path: string, at: string, kind: Trip['kind']): void {
    this.wires.push({ path, kind, isTripped: () => statsAt(at)?.atimeMs !== 0 });
  }

  /** Trips when the scratch folder `at` is written to. */
  watchWriting(path: string, at: string, kind: Trip['kind']): void {
    this.wires.push({ path, kind, isTripped: () => statsAt(at)?.mtimeMs !== 0 });
  }

  /** Trips when it is moved, since what it stands for would not be seen to move with it. */
  pin(layer: Layer, path: string): void {
    this.wires.push({
      path,
      kind: 'large',
      isTripped: () => statsAt(layer.at(path))?.ino !== layer.placed.get(path)?.ino,
    });
  }

  /** Whether it has put something in the file's place. With `empties` that is an empty file, which may be read. */
  hideIfPrivate(layer: Layer, path: string, survey: Survey, empties = false): boolean {
    const real = statsAt(path);
    if (!real?.isFile() || real.size === 0) return false;
    const isSettings = survey.namesOf(path).some(mayHoldToken);
    const text = isSettings ? withoutTokens(path) : undefined;
    const isHidden = isSettings ? text !== undefined : survey.isPrivate(path);
    if (isHidden) this.standIn(layer, path, real, 'private', text ?? (empties ? '' : undefined));
    return isHidden;
  }

  /** To delete a stand-in, or to change its mode, is as true as for the real file. To read, write or move it is not. */
  standIn(layer: Layer, path: string, real: Stats, kind: Trip['kind'], cleaned?: string): void {
    const descriptor = layer.addStandIn(path, real, cleaned);
    this.descriptors.push(descriptor);
    const isTripped = (): boolean => {
      const [now, there] = [fstatSync(descriptor), statsAt(layer.at(path))];
      const isInPlace = there?.ino === now.ino;
      // Cleaned settings may be read, but what is made from them lacks the secrets.
      const wasUsed = cleaned === undefined ? now.atimeMs !== 0 : there !== undefined && !isInPlace;
      return wasUsed || now.mtimeMs !== layer.placed.get(path)?.mtimeMs || now.nlink !== Number(isInPlace);
    };
    this.wires.push({ path, kind, isTripped });
  }

  close(): void {
    for (const descriptor of this.descriptors.splice(0)) closeSync(descriptor);
  }
}
