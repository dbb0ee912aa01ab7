import { constants } from 'node:fs';
import { dirname } from 'node:path';
import type { NamedPath, Reach } from '../command/effects/reach.js';
import { counted, sizeInWords } from '../core/quantities.js';
import { IgnoreRules } from '../files/ignore-rules.js';
import { isAllowed, statsAt } from '../system/names.js';
import { briefPath, isWithin, selfAndAncestors } from '../system/paths.js';
import { holdsHome, projectRoot } from '../system/project.js';
import { type Entries, entryOf } from './entry.js';
import { outerGitFolder } from './git.js';
import { pacer } from './pace.js';
import { siblingsOf, type Tree, type WalkOptions, walk } from './walk.js';

/** What a checkpoint looks at, before the change and after it. */
export interface Coverage {
  trees: string[];
  /** Paths without what is in them. */
  singles: string[];
  siblingsOf: string[];
}

/** What a checkpoint would hold. Making one only looks: nothing is copied yet. */
export interface Plan {
  madeAtMs: number;
  coverage: Coverage;
  entries: Entries;
  /** The project that it holds, for which copies are cached. */
  root?: string;
  /** The folders that it holds, the project first. */
  folders: string[];
  /** The files that are too large or cannot be read. */
  uncopied: Set<string>;
  /** Folders and files that the line may change, and that are not held. */
  leftOut: string[];
  /** Why the line cannot be undone. */
  obstacle?: string;
  /** It can be undone but for files over the cap, which `obstacle` names. */
  isPartial?: boolean;
  /** The size of what the line names as its targets. */
  targetBytes: number;
}

export interface Caps {
  bytes: number;
  entries: number;
  scanMs: number;
}

export interface Setting {
  home: string;
  /** panemate's own state, which no checkpoint holds. */
  stateFolder: string;
  caps: Caps;
  signal?: AbortSignal;
}

/** An ignored folder is held when it is within these. */
const IGNORED = { entries: 2000, bytes: 100e6, entriesInAll: 10_000 };
/** A folder with more files than this over the cap is not held at all. */
const MAX_TOO_LARGE = 10;
const NOT_FILES = /^\/(proc|sys|dev(?!\/shm\/))(\/|$)/;

export function planCheckpoint(reach: Reach, setting: Setting): Promise<Plan> {
  return new Planner(reach, setting).make();
}

/** What matters most is taken first: the line's targets, then its folders, then what it only mentions. */
class Planner {
  private readonly plan: Plan;
  private readonly reach: Reach;
  private readonly setting: Setting;
  private readonly walking: WalkOptions;
  private readonly ignored: string[] = [];
  private readonly tooLarge: string[] = [];
  private readonly unentered = new Set<string>();
  private bytes = 0;

  constructor(reach: Reach, setting: Setting) {
    [this.reach, this.setting] = [reach, setting];
    const coverage = { trees: [], singles: [], siblingsOf: [] };
    const parts = { entries: new Map(), folders: [], uncopied: new Set<string>(), leftOut: [], targetBytes: 0 };
    this.plan = { madeAtMs: Date.now(), coverage, ...parts, obstacle: reach.outOfReach };
    this.walking = {
      skips: (path) => path === setting.stateFolder || this.isHeld(path),
      deadline: performance.now() + setting.caps.scanMs,
      pause: pacer(setting.signal),
    };
  }

  async make(): Promise<Plan> {
    const { plan, reach } = this;
    const named = (...roles: NamedPath['role'][]): NamedPath[] =>
      reach.paths.filter(({ role }) => roles.includes(role));
    for (const target of named('target', 'entry')) {
      const why = await this.addTarget(target);
      plan.obstacle ??= why;
    }
    plan.targetBytes = this.bytes;
    await this.addFolders(named('folder').map(({ path }) => path));
    for (const { path } of named('mention')) await this.addMention(path);
    await this.addIgnored();
    this.addSiblings(reach.paths.flatMap(({ path, hasSiblings }) => (hasSiblings ? path : [])));
    this.noteWhatIsLeftOut(named('folder').map(({ path }) => path));
    return plan;
  }

  /** Returns why it cannot be held. */
  private async addTarget({ path: named, role }: NamedPath): Promise<string | undefined> {
    const { home, stateFolder, caps } = this.setting;
    const stats = statsAt(named);
    if (
      isWithin(named, stateFolder) ||
      (role === 'target' && isWithin(stateFolder, named) && !holdsHome(named, home))
    ) {
      return 'it reaches the folder where the copies are kept';
    }
    if (NOT_FILES.test(named)) return `${this.name(named)} is not a regular file`;
    if (role === 'entry' && stats?.isDirectory()) {
      this.plan.coverage.singles.push(named);
      if (!this.plan.entries.has(named)) this.unentered.add(named);
      this.plan.entries.set(named, this.plan.entries.get(named) ?? entryOf(stats));
      return undefined;
    }
    if (holdsHome(named, home)) return neverWhole(named, home);
    const path = outermostAbsent(named);
    const tree = await this.look(path);
    if (!tree) return this.tooMany(path);
    const bytes = this.bytes + bytesIn(tree.entries);
    this.take(path, tree, bytes > caps.bytes ? [...tree.entries.keys()] : []);
    if (bytes > caps.bytes)
      return `its copy would take ${sizeInWords(bytes)}, over the cap of ${sizeInWords(caps.bytes)}`;
    for (const [inner, { kind, uid, isUnlisted }] of tree.entries) {
      if (kind === 'special') return `${this.name(inner)} is not a regular file`;
      if (isUnlisted || this.plan.uncopied.has(inner)) return `${this.name(inner)} cannot be copied`;
      if (!isRoot() && uid !== process.getuid?.()) return `${this.name(inner)} belongs to another user`;
    }
    return undefined;
  }

  private async addFolders(searched: string[]): Promise<void> {
    const { plan, reach, setting } = this;
    const rootOf = (folder: string): string => projectRoot(folder, setting.home) ?? folder;
    const own = reach.isExact ? undefined : projectRoot(reach.cwd, setting.home);
    const needed = [
      ...reach.openIn.map((folder) => (own && isWithin(folder, own) ? own : rootOf(folder))),
      ...searched,
    ];
    const isNeeded = new Set(needed);
    for (const folder of new Set([...(own ? [own] : []), ...needed])) {
      const why = await this.addFolder(folder);
      if (isNeeded.has(folder)) plan.obstacle ??= why;
      if (why) continue;
      if (folder === own) plan.root = own;
      if (!plan.folders.some((held) => isWithin(folder, held))) plan.folders.push(folder);
      const outer = outerGitFolder(folder);
      if (outer && (await this.addFolder(outer))) plan.leftOut.push(outer);
    }
  }

  /** Returns why it cannot be held. */
  private async addFolder(named: string): Promise<string | undefined> {
    const { home, stateFolder, caps } = this.setting;
    if (holdsHome(named, home)) return neverWhole(named, home);
    if (NOT_FILES.test(named) || isWithin(named, stateFolder)) return `${this.name(named)} is never copied`;
    const folder = outermostAbsent(named);
    const tree = await this.look(folder, { rules: await IgnoreRules.of(folder, folder) });
    if (!tree) return this.tooMany(folder);
    const total = this.bytes + bytesIn(tree.entries);
    const files = total > caps.bytes ? [...tree.entries].filter(([, { kind }]) => kind === 'file') : [];
    const dropped: string[] = [];
    let rest = total;
    for (const [path, { size }] of files.sort(([, a], [, b]) => b.size - a.size)) {
      if (rest <= caps.bytes) break;
      dropped.push(path);
      rest -= size;
    }
    if (dropped.length > MAX_TOO_LARGE) {
      return `a copy of ${this.name(folder)} would take ${sizeInWords(total)}, over the cap of ${sizeInWords(caps.bytes)}`;
    }
    this.take(folder, tree, dropped);
    this.tooLarge.push(...dropped);
    this.ignored.push(...tree.ignored);
    return undefined;
  }

  private async addMention(path: string): Promise<void> {
    const { plan, setting } = this;
    if (
      this.isInListedFolder(path) ||
      NOT_FILES.test(path) ||
      holdsHome(path, setting.home) ||
      isWithin(path, setting.stateFolder)
    )
      return;
    if (!mayWrite(outermostAbsent(path))) return;
    const tooLarge = this.tooLarge.length;
    const why = await this.addFolder(path);
    if (why) plan.leftOut.push(path);
    else if (statsAt(path)?.isDirectory() && !plan.folders.some((held) => isWithin(path, held)))
      plan.folders.push(path);
    // It may well be only read.
    plan.leftOut.push(...this.tooLarge.splice(tooLarge));
  }

  private async addIgnored(): Promise<void> {
    let looked = 0;
    for (const folder of this.ignored.filter((path) => this.plan.entries.get(path)?.isUnlisted)) {
      if (looked > IGNORED.entriesInAll) return;
      const tree = await this.look(folder, { maxEntries: IGNORED.entries });
      looked += tree?.entries.size ?? IGNORED.entries;
      const bytes = tree ? bytesIn(tree.entries) : Number.POSITIVE_INFINITY;
      if (tree && bytes <= IGNORED.bytes && this.bytes + bytes <= this.setting.caps.bytes)
        this.take(undefined, tree, []);
    }
  }

  private addSiblings(named: string[]): void {
    const { plan, setting } = this;
    const trees = new Set(plan.coverage.trees);
    plan.coverage.siblingsOf = named.filter(
      (path) => trees.has(path) && plan.entries.get(path)?.kind !== 'folder' && !this.isInListedFolder(dirname(path)),
    );
    for (const path of siblingsOf(plan.coverage.siblingsOf)) {
      const stats = plan.entries.has(path) ? undefined : statsAt(path);
      if (!stats) continue;
      const tree = { entries: new Map([[path, entryOf(stats)]]), ignored: [] };
      this.take(undefined, tree, this.bytes + stats.size > setting.caps.bytes ? [path] : []);
    }
  }

  private noteWhatIsLeftOut(searched: string[]): void {
    const { plan, reach, setting } = this;
    const mayChange = (path: string): boolean =>
      reach.openIn.length > 0 || searched.some((folder) => isWithin(path, folder));
    for (const [path, { isUnlisted }] of plan.entries) {
      if ((isUnlisted || plan.uncopied.has(path)) && mayChange(path)) plan.leftOut.push(path);
    }
    plan.leftOut = [...new Set(plan.leftOut)].sort();
    const [first, ...others] = this.tooLarge.filter(mayChange);
    if (!first || plan.obstacle) return;
    const files =
      others.length > 0
        ? `${this.name(first)} and ${counted(others.length, 'more file')} are`
        : `${this.name(first)} is`;
    plan.obstacle = `${files} over the cap of ${sizeInWords(setting.caps.bytes)}`;
    plan.isPartial = true;
  }

  private look(path: string, options: Partial<WalkOptions> = {}): Promise<Tree | undefined> {
    const room = this.setting.caps.entries - this.plan.entries.size;
    return walk(path, { ...this.walking, ...options, maxEntries: Math.min(room, options.maxEntries ?? room) });
  }

  /** `start` is where the look after the change must begin, unless an earlier one leads there. */
  private take(start: string | undefined, { entries }: Tree, uncopied: string[]): void {
    const { plan } = this;
    if (start) plan.coverage.trees.push(start);
    for (const path of uncopied) if (entries.get(path)?.kind === 'file') plan.uncopied.add(path);
    const user = process.getuid?.();
    for (const [path, entry] of entries) {
      plan.entries.set(path, entry);
      if (entry.kind === 'folder') this.unentered.delete(path);
      if (entry.kind !== 'file') continue;
      const isSurelyReadable = isRoot() || (entry.uid === user && entry.mode & 0o400);
      if (!isSurelyReadable && !isAllowed(path, constants.R_OK)) plan.uncopied.add(path);
      if (!plan.uncopied.has(path)) this.bytes += entry.size;
    }
  }

  private isHeld(path: string): boolean {
    const entry = this.plan.entries.get(path);
    return entry !== undefined && !entry.isUnlisted && !this.unentered.has(path);
  }

  private isInListedFolder(path: string): boolean {
    const nearest = [...selfAndAncestors(path)].find((at) => this.plan.entries.has(at));
    return nearest !== undefined && this.isHeld(nearest);
  }

  private name(path: string): string {
    return briefPath(path, this.reach.cwd, this.setting.home);
  }

  private tooMany(path: string): string {
    const isLate = performance.now() > (this.walking.deadline ?? 0);
    return `${this.name(path)} has more ${isLate ? 'files than can be looked through in time' : `than ${counted(this.setting.caps.entries, 'file')}`}`;
  }
}

function neverWhole(folder: string, home: string): string {
  return `${isWithin(folder, home) ? 'the home folder' : folder} is never copied whole`;
}

/** A command that makes the path may make the folders above it too. */
function outermostAbsent(path: string): string {
  let at = path;
  while (!statsAt(at) && !statsAt(dirname(at))) at = dirname(at);
  return at;
}

function bytesIn(entries: Entries): number {
  let bytes = 0;
  for (const { kind, size } of entries.values()) if (kind === 'file') bytes += size;
  return bytes;
}

const isRoot = (): boolean => process.getuid?.() === 0;
const mayWrite = (path: string): boolean => [path, dirname(path)].some((at) => isAllowed(at, constants.W_OK));
