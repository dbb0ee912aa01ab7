import { closeSync, constants, mkdirSync, readlinkSync, utimesSync } from 'node:fs';
import { dirname } from 'node:path';
import { isAllowed, namesInFolder, onDisk, statsAt } from '../../system/names.js';
import { childOf, isWithin, selfAndAncestors } from '../../system/paths.js';
import type { Limits } from '../limits.js';
import { Skip } from '../skip.js';
import { Layer } from './layer.js';
import { Quota } from './quota.js';
import { KERNEL_FOLDERS, type Survey } from './survey.js';
import { type Trip, Tripwires } from './tripwires.js';

/** `scratch` is relative to the scratch folder. */
export type StagedMount =
  { kind: 'overlay' | 'empty'; path: string; scratch: string } | { kind: 'read-only'; path: string };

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
  /** Folders in which each closed name has a wire of its own, however many there are. */
  detailed: ReadonlySet<string>;
  /** Private files are empty, and may be read. */
  emptiesPrivate: boolean;
  /** The files in a listed folder that stay closed until the command has met them. */
  withheldIn(folder: string): string[];
  limits: Limits;
}

/** The C library asks these for a user's name, and reads /etc when they are not there. */
const OPTIONAL_SERVICES = /^\/(var\/)?run\/(nscd|systemd\/userdb)$|^\/var\/lib\/sss$/;
/** One file may take this share of a copy. */
const LARGE_SHARE = 1 / 4;
/** From so many on, the closed names in a folder share a wire. To tell them apart then takes another try. */
const CROWD = 100;
const LARGE_PROGRAM_BYTES = 4 * 1024 * 1024;

/**
 * Lays out in a scratch folder the whole file system that a command is to see. An overlay cannot span a mount point,
 * so `/` and the other folders above one are always copies.
 */
export class Stage {
  readonly layers: Layer[];
  readonly mounts: StagedMount[] = [];
  readonly wires = new Tripwires();
  private readonly root: Layer;
  private readonly scratch: string;
  private readonly plan: Plan;
  private readonly quota: Quota;
  private readonly visited = new Set<string>();

  constructor(scratch: string, plan: Plan) {
    [this.scratch, this.plan, this.quota] = [scratch, plan, new Quota(plan.limits)];
    this.root = new Layer('/', `${scratch}/root`, false);
    this.layers = [this.root];
  }

  build(): void {
    const { survey, files, programs } = this.plan;
    for (const name of ['proc', 'sys', 'dev']) this.root.addFolder(`/${name}`);
    this.fill('/', this.root);
    // A project may lie among packages, as in /usr/share.
    for (const folder of survey.listed.filter((listed) => !this.visited.has(listed))) {
      const layer = this.overlayOver(folder);
      if (!layer) throw new Skip(`${folder} lies among packages, which cannot be copied`);
      if (!this.visited.has(folder)) this.fill(folder, layer);
    }
    for (const file of files)
      if (!this.visited.has(dirname(file)) && survey.isPrivate(file)) this.hideAmongPackages(file, 'private');
    for (const file of programs) this.hideAmongPackages(file, 'program');
    for (const layer of this.layers) layer.finish();
  }

  private fill(folder: string, layer: Layer): void {
    const { survey } = this.plan;
    const listing = survey.listingOf(folder);
    if (!listing) return;
    this.visited.add(folder);
    // The kernel cannot copy another's folder up, so one that the user may write to is made beforehand.
    const isShared = (): boolean => !isOwn(folder) && isAllowed(folder, constants.W_OK);
    if (!layer.isOverlay || isShared()) layer.addFolder(folder);
    const folders = listing.folders
      .map((name) => childOf(folder, name))
      .filter((path) => !this.showFolder(path, layer));
    for (const name of listing.channels) this.wires.shut(layer, childOf(folder, name), 'channel');
    for (const path of survey.suspectsIn(folder)) this.hideIfPrivate(layer, path);
    const withheld = this.plan.withheldIn(folder).filter((path) => !layer.has(path));
    const closed = new Set([...folders, ...withheld]);
    const names = layer.isOverlay ? [] : namesInFolder(folder);
    this.quota.countFiles(Math.max(withheld.length, names.length - listing.folders.length));
    for (const name of names) {
      const path = childOf(folder, name);
      if (!closed.has(path) && !this.copy(path)) closed.add(path);
    }
    if (closed.size > 0) this.close(folder, [...closed], layer);
  }

  private close(folder: string, paths: string[], layer: Layer): void {
    if (paths.length >= CROWD && !this.plan.detailed.has(folder)) this.wires.shutTogether(layer, paths);
    else for (const path of paths) this.wires.shut(layer, path, 'closed');
    // A walk would pass a link by, where it would have entered the folder.
    this.wires.watchListing(folder, layer.at(folder), 'closed');
  }

  private hideIfPrivate(layer: Layer, path: string): boolean {
    return this.wires.hideIfPrivate(layer, path, this.plan.survey, this.plan.emptiesPrivate);
  }

  /** False when it stays closed. */
  private showFolder(path: string, layer: Layer): boolean {
    if (KERNEL_FOLDERS.test(path)) return true;
    if (OPTIONAL_SERVICES.test(path)) {
      layer.addLink(path);
      return true;
    }
    const kind = this.plan.survey.kindOf(path);
    if (kind === 'closed') return false;
    if (kind === 'sealed') this.seal(path, layer);
    else if (layer.isOverlay) this.fill(path, layer);
    else if (this.takesOverlay(path, kind === 'packages')) this.fill(path, this.addOverlay(path));
    else if (kind === 'listed') this.fill(path, layer);
    else this.mount({ kind: 'read-only', path });
    return true;
  }

  private takesOverlay(path: string, holdsPackages: boolean): boolean {
    const { hasOverlays, copies, mountPoints } = this.plan;
    return (
      hasOverlays && (holdsPackages || !copies) && !mountPoints.some((point) => point !== path && isWithin(point, path))
    );
  }

  private addOverlay(path: string): Layer {
    const scratch = `layer${this.layers.length}`;
    const layer = new Layer(path, `${this.scratch}/${scratch}`, true);
    mkdirSync(`${this.scratch}/${scratch}.work`);
    this.layers.push(layer);
    this.mount({ kind: 'overlay', path, scratch });
    return layer;
  }

  private mount(mount: StagedMount): void {
    this.root.addFolder(mount.path);
    this.wires.pin(this.root, mount.path);
    this.mounts.push(mount);
  }

  private overlayOver(path: string): Layer | undefined {
    return this.layers.find(({ top, isOverlay }) => isOverlay && isWithin(path, top));
  }

  /** Shows an empty folder in its place. */
  private seal(path: string, layer: Layer): void {
    if (!layer.isOverlay) layer.addFolder(path);
    const isShutAnyway = !isOwn(path) && !isAllowed(path, constants.X_OK);
    if (isShutAnyway) return;
    const scratch = `empty${this.mounts.length}`;
    const at = `${this.scratch}/${scratch}`;
    mkdirSync(at, 0o700);
    utimesSync(at, 0, 0);
    this.mounts.push({ kind: 'empty', path, scratch });
    this.wires.watchListing(path, at, 'private');
    this.wires.watchWriting(path, at, 'private');
  }

  private hideAmongPackages(path: string, kind: Trip['kind']): void {
    const [layer, real] = [this.overlayOver(path), statsAt(path)];
    if (!real?.isFile()) return;
    if (!layer && kind === 'private') throw new Skip(`it names ${path}, which is hidden from a rehearsal`);
    if (layer && ![...selfAndAncestors(path)].some((at) => layer.has(at))) this.wires.standIn(layer, path, real, kind);
  }

  /** False when it stays closed. */
  private copy(path: string): boolean {
    const { root, wires, quota } = this;
    const { survey, files, limits } = this.plan;
    const real = root.placed.has(path) ? undefined : statsAt(path);
    if (real?.isSymbolicLink()) root.addLink(path, readlinkSync(onDisk(path), 'buffer'));
    if (!real?.isFile()) return true;
    if (!survey.isWanted(dirname(path)) && !files.has(path)) return false;
    // It may have come since the folder was listed.
    if (this.hideIfPrivate(root, path)) return true;
    if (real.size > LARGE_PROGRAM_BYTES && real.mode & 0o111) {
      closeSync(root.addStandIn(path, real));
      wires.pin(root, path);
      this.mounts.push({ kind: 'read-only', path });
    } else if (real.size > LARGE_SHARE * limits.copyBytes) wires.standIn(root, path, real, 'large');
    else if (!isAllowed(path, constants.R_OK)) wires.standIn(root, path, real, 'private');
    else {
      quota.countBytes(real.size);
      root.addCopy(path, real);
    }
    return true;
  }
}

const isOwn = (path: string): boolean => statsAt(path)?.uid === process.geteuid?.();
