import { closeSync, constants, fstatSync, mkdirSync, readlinkSync, type Stats, utimesSync } from 'node:fs';
import { dirname } from 'node:path';
import { grouped, sizeInWords } from '../../core/quantities.js';
import { isAllowed, namesInFolder, onDisk, statsAt } from '../../system/names.js';
import { childOf, isWithin, selfAndAncestors } from '../../system/paths.js';
import type { Limits } from '../limits.js';
import { Skip } from '../skip.js';
import { mayHoldToken, withoutTokens } from './cleaned.js';
import { Layer } from './layer.js';
import { KERNEL_FOLDERS, type Survey } from './survey.js';

/** Something that the command met in place of the real thing. Only what was `closed` can be shown in another try. */
export interface Trip {
  path: string;
  kind: 'closed' | 'private' | 'channel' | 'large' | 'program';
}

/** `scratch` is relative to the scratch folder. */
export type StagedMount =
  | { kind: 'overlay'; path: string; scratch: string }
  | { kind: 'read-only'; path: string }
  | { kind: 'empty'; path: string; scratch: string };

export interface Plan {
  survey: Survey;
  /** Without overlays, packages are shown read-only. */
  hasOverlays: boolean;
  /** Folders are copied where an overlay would do, so that they can be renamed. */
  copies: boolean;
  mountPoints: readonly string[];
  /** Files that the line names or has reached for. */
  files: ReadonlySet<string>;
  /** Programs that mean nothing in a sandbox, so that to start one spoils the rehearsal. */
  programs: readonly string[];
  limits: Limits;
}

interface Wire extends Trip {
  isTripped(): boolean;
}

/** The C library asks these for a user's name, and reads /etc when they are not there. */
const OPTIONAL_SERVICES = /^\/(var\/)?run\/(nscd|systemd\/userdb)$|^\/var\/lib\/sss$/;
const LARGE_SHARE = 4;
const LARGE_PROGRAM_BYTES = 4 * 1024 * 1024;

/**
 * Lays out in a scratch folder what a command is to see. Whatever is kept from it leaves a trace when it is used: a
 * private file is a stand-in of zeros, and a closed folder or a socket is a link that leads nowhere.
 */
export class Stage {
  readonly layers: Layer[];
  readonly mounts: StagedMount[] = [];
  private readonly wires: Wire[] = [];
  private readonly descriptors: number[] = [];
  private readonly root: Layer;
  private readonly scratch: string;
  private readonly plan: Plan;
  private readonly visited = new Set<string>();
  private readonly copied = { bytes: 0, files: 0 };

  constructor(scratch: string, plan: Plan) {
    [this.scratch, this.plan] = [scratch, plan];
    this.root = new Layer('/', `${scratch}/root`, false);
    this.layers = [this.root];
  }

  build(): void {
    const { survey, files, programs } = this.plan;
    for (const name of ['proc', 'sys', 'dev']) this.root.addFolder(`/${name}`);
    this.fill('/', this.root);
    // A project may lie among packages, as in /usr/share.
    for (const folder of survey.listed) {
      const layer = this.overlayOver(folder);
      if (layer && !this.visited.has(folder)) this.fill(folder, layer);
    }
    for (const file of [...files].filter((file) => survey.isPrivate(file) && !this.visited.has(dirname(file))))
      this.hideAmongPackages(file, 'private');
    for (const file of programs) this.hideAmongPackages(file, 'program');
    for (const layer of this.layers) layer.finish();
  }

  trips(): Trip[] {
    return this.wires.filter((wire) => wire.isTripped()).map(({ path, kind }) => ({ path, kind }));
  }

  close(): void {
    for (const descriptor of this.descriptors.splice(0)) closeSync(descriptor);
  }

  private fill(folder: string, layer: Layer): void {
    const { survey, files } = this.plan;
    const listing = survey.listingOf(folder);
    if (!listing) return;
    this.visited.add(folder);
    const isCopy = !layer.isOverlay;
    // The kernel cannot copy another's folder up, so one that the user may write to is made beforehand.
    if (isCopy || statsAt(folder)?.uid !== process.geteuid?.()) layer.addFolder(folder);
    const closed = listing.folders.filter((name) => !this.showFolder(childOf(folder, name), layer));
    for (const name of listing.channels) this.shut(childOf(folder, name), layer, 'channel');
    for (const name of listing.suspects) this.hideIfPrivate(childOf(folder, name), layer);
    const others = new Set(isCopy ? [...listing.folders, ...listing.channels] : []);
    for (const name of isCopy ? namesInFolder(folder) : []) {
      const path = childOf(folder, name);
      if (others.has(name) || layer.placed.has(path)) continue;
      if (!this.copy(path, survey.isWanted(folder) || files.has(path))) closed.push(name);
    }
    // A walk would pass a link by, where it would have entered the folder.
    const wasListed = (): boolean => statsAt(layer.at(folder))?.atimeMs !== 0;
    if (closed.length > 0) this.wires.push({ path: folder, kind: 'closed', isTripped: wasListed });
  }

  /** False when it stays closed. */
  private showFolder(path: string, layer: Layer): boolean {
    const { survey, hasOverlays, copies, mountPoints } = this.plan;
    const kind = survey.kindOf(path);
    const holdsMount = (): boolean => mountPoints.some((point) => point !== path && isWithin(point, path));
    if (KERNEL_FOLDERS.test(path)) return true;
    if (OPTIONAL_SERVICES.test(path)) layer.addLink(path);
    else if (kind === 'closed') this.shut(path, layer, 'closed');
    else if (kind === 'sealed') this.seal(path, layer);
    else if (layer.isOverlay) this.fill(path, layer);
    else if (hasOverlays && (kind === 'packages' || !copies) && !holdsMount()) this.fill(path, this.addOverlay(path));
    else if (kind === 'listed') this.fill(path, layer);
    else {
      layer.addFolder(path);
      this.mounts.push({ kind: 'read-only', path });
    }
    return kind !== 'closed' || OPTIONAL_SERVICES.test(path);
  }

  private addOverlay(path: string): Layer {
    const scratch = `layer${this.layers.length}`;
    const layer = new Layer(path, `${this.scratch}/${scratch}`, true);
    mkdirSync(`${this.scratch}/${scratch}.work`);
    this.root.addFolder(path);
    this.layers.push(layer);
    this.mounts.push({ kind: 'overlay', path, scratch });
    return layer;
  }

  private overlayOver(path: string): Layer | undefined {
    return this.layers.find(({ top, isOverlay }) => isOverlay && isWithin(path, top));
  }

  private shut(path: string, layer: Layer, kind: Trip['kind']): void {
    layer.addLink(path);
    const isTripped = (): boolean => {
      const now = statsAt(layer.at(path));
      return now?.atimeMs !== 0 || now.ino !== layer.placed.get(path)?.ino;
    };
    this.wires.push({ path, kind, isTripped });
  }

  private seal(path: string, layer: Layer): void {
    const isOwn = this.plan.survey.isOwn(path);
    const isShutAnyway = !isOwn && statsAt(path)?.uid !== process.geteuid?.() && !isAllowed(path, constants.X_OK);
    if (!layer.isOverlay) layer.addFolder(path);
    if (isShutAnyway) return;
    const scratch = `empty${this.mounts.length}`;
    const at = `${this.scratch}/${scratch}`;
    mkdirSync(at, 0o700);
    utimesSync(at, 0, 0);
    this.mounts.push({ kind: 'empty', path, scratch });
    this.wires.push({
      path,
      kind: 'private',
      isTripped: () => statsAt(at)?.atimeMs !== 0 || statsAt(at)?.mtimeMs !== 0,
    });
  }

  private hideIfPrivate(path: string, layer: Layer): void {
    const real = statsAt(path);
    if (!real?.isFile()) return;
    if (mayHoldToken(path)) {
      const text = withoutTokens(path);
      if (text !== undefined) this.standIn(path, layer, real, 'private', text);
    } else if (this.plan.survey.isPrivate(path)) this.standIn(path, layer, real, 'private');
  }

  private hideAmongPackages(path: string, kind: Trip['kind']): void {
    const [layer, real] = [this.overlayOver(path), statsAt(path)];
    const isCovered = layer && [...selfAndAncestors(path)].some((at) => layer.placed.has(at));
    if (layer && real?.isFile() && !isCovered) this.standIn(path, layer, real, kind);
  }

  /** To delete a stand-in, or to change its mode, is as true as for the real file. To read, write or move it is not. */
  private standIn(path: string, layer: Layer, real: Stats, kind: Trip['kind'], text?: string): void {
    const descriptor = layer.addStandIn(path, real, text);
    this.descriptors.push(descriptor);
    const isTripped = (): boolean => {
      const [now, before] = [fstatSync(descriptor), layer.placed.get(path)];
      const isInPlace = statsAt(layer.at(path))?.ino === now.ino;
      if (text !== undefined && !isInPlace && statsAt(layer.at(path))?.isFile()) return true;
      return (text === undefined && now.atimeMs !== 0) || now.mtimeMs !== before?.mtimeMs || now.nlink !== +isInPlace;
    };
    this.wires.push({ path, kind, isTripped });
  }

  /** False when it stays closed. */
  private copy(path: string, isWanted: boolean): boolean {
    const { root, copied, plan } = this;
    const { copyBytes, copyFiles } = plan.limits;
    const real = statsAt(path);
    if (real?.isSymbolicLink()) root.addLink(path, readlinkSync(onDisk(path), 'buffer'));
    if (!real?.isFile()) return true;
    if (++copied.files > copyFiles) throw new Skip(`it would take a copy of over ${grouped(copyFiles)} files`);
    if (!isWanted) this.shut(path, root, 'closed');
    else if (real.size > LARGE_PROGRAM_BYTES && real.mode & 0o111) {
      this.descriptors.push(root.addStandIn(path, real));
      this.mounts.push({ kind: 'read-only', path });
    } else if (real.size > copyBytes / LARGE_SHARE) this.standIn(path, root, real, 'large');
    else if (!isAllowed(path, constants.R_OK)) this.standIn(path, root, real, 'private');
    else {
      copied.bytes += real.size;
      if (copied.bytes > copyBytes) throw new Skip(`it would take a copy of over ${sizeInWords(copyBytes)}`);
      root.addCopy(path, real);
    }
    return isWanted;
  }
}
