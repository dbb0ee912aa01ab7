import { constants } from 'node:fs';
import { dirname } from 'node:path';
import { realPathOf } from '../command/effects/expand.js';
import type { NamedPath, Reach } from '../command/effects/reach.js';
import { counted, sizeInWords } from '../core/quantities.js';
import { IgnoreRules } from '../files/ignore-rules.js';
import { isAllowed, statsAt } from '../system/names.js';
import { briefPath, isWithin, selfAndAncestors } from '../system/paths.js';
import { holdsHome, projectRoot } from '../system/project.js';
import { type FileStates, stateOf } from './file-state.js';
import { outerGitFolder } from './git.js';
import { type Caps, Inventory } from './inventory.js';
import { siblingsOf } from './walk.js';

/** What a checkpoint looks at, before the change and after it. */
export interface Coverage {
  trees: string[];
  /** Paths without what is in them. */
  singles: string[];
  siblingsOf: string[];
}

/** What a checkpoint would hold. Making one only looks: nothing is copied yet. */
export interface CheckpointPlan {
  madeAtMs: number;
  coverage: Coverage;
  entries: FileStates;
  /** The project that it holds, for which copies are cached. */
  root?: string;
  /** The folders that it holds, the project first. */
  folders: string[];
  /** The other paths that it holds because a rehearsal touched them. */
  touched: string[];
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

export interface PlanOptions {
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
const STICKY = 0o1000;
const MAX_LINKS = 100;
const MAX_TOUCHED = 1000;
const NOT_FILES = /^\/(proc|sys|dev(?!\/shm\/))(\/|$)/;

/** Whether the checkpoint would see a change at a path, which need not exist. */
export function watcherOf({ entries, coverage }: CheckpointPlan): (path: string) => boolean {
  const [singles, trees] = [new Set(coverage.singles), new Set(coverage.trees)];
  return (path) => {
    const nearest = [...selfAndAncestors(path)].find((at) => entries.has(at) || trees.has(at));
    if (nearest === undefined) return false;
    return nearest === path || !(entries.get(nearest)?.isUnlisted || singles.has(nearest));
  };
}

export function planCheckpoint(reach: Reach, setting: PlanOptions): Promise<CheckpointPlan> {
  return new Planner(reach, setting).make();
}

/** What matters most is taken first: the line's targets, then its folders, then what it only mentions. */
class Planner {
  private readonly plan: CheckpointPlan;
  private readonly reach: Reach;
  private readonly setting: PlanOptions;
  private readonly held: Inventory;
  private readonly ignored: string[] = [];
  private readonly tooLarge: string[] = [];

  constructor(reach: Reach, setting: PlanOptions) {
    [this.reach, this.setting] = [reach, setting];
    this.held = new Inventory(setting.caps, setting.stateFolder, setting.signal);
    const { entries, uncopied } = this.held;
    const coverage = { trees: [], singles: [], siblingsOf: [] };
    const obstacle = reach.outOfReach;
    this.plan = {
      madeAtMs: Date.now(),
      coverage,
      entries,
      uncopied,
      folders: [],
      touched: [],
      leftOut: [],
      targetBytes: 0,
      obstacle,
    };
  }

  async make(): Promise<CheckpointPlan> {
    const { plan, reach } = this;
    const named = (...roles: NamedPath['role'][]): NamedPath[] =>
      reach.paths.filter(({ role }) => roles.includes(role));
    for (const target of named('target', 'entry')) {
      const why = await this.addTarget(target);
      plan.obstacle ??= why;
    }
    plan.targetBytes = this.held.bytes;
    await this.addFolders(named('folder').map(({ path }) => path));
    for (const path of this.linksOutOf(named('target', 'folder'))) await this.addMention(path);
    for (const { path } of named('mention')) await this.addMention(path);
    await this.addIgnored();
    await this.addTouched();
    this.addSiblings(reach.paths.flatMap(({ path, hasSiblings }) => (hasSiblings ? path : [])));
    this.noteWhatIsLeftOut(named('folder').map(({ path }) => path));
    plan.coverage.singles = [...this.held.unentered];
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
      this.held.takeAlone(named, stateOf(stats));
      return undefined;
    }
    if (holdsHome(named, home)) return neverWhole(named, home);
    const path = outermostAbsent(named);
    if (!stats && statsAt(dirname(path))?.isDirectory() && !isAllowed(dirname(path), constants.X_OK))
      return `${this.name(named)} cannot be copied`;
    const tree = await this.held.look(path);
    if (!tree) return this.tooMany(path);
    const bytes = this.held.bytesWith(tree.entries);
    this.plan.coverage.trees.push(path);
    this.held.take(tree.entries, bytes > caps.bytes ? tree.entries.keys() : []);
    if (bytes > caps.bytes) return `its copy would take ${sizeInWords(bytes)}, over ${this.cap}`;
    for (const [inner, { kind, uid, isUnlisted }] of tree.entries) {
      if (kind === 'special') return `${this.name(inner)} is not a regular file`;
      if (isUnlisted || this.plan.uncopied.has(inner)) return `${this.name(inner)} cannot be copied`;
      if (![0, uid].includes(process.getuid?.() ?? 0)) return `${this.name(inner)} belongs to another user`;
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
    const { home, stateFolder } = this.setting;
    if (holdsHome(named, home)) return neverWhole(named, home);
    if (NOT_FILES.test(named) || isWithin(named, stateFolder)) return `${this.name(named)} is never copied`;
    const folder = outermostAbsent(named);
    const tree = await this.held.look(folder, { rules: await IgnoreRules.of(folder, folder) });
    if (!tree) return this.tooMany(folder);
    const dropped = this.held.overCap(tree.entries);
    if (dropped.length > MAX_TOO_LARGE) {
      return `a copy of ${this.name(folder)} would take ${sizeInWords(this.held.bytesWith(tree.entries))}, over ${this.cap}`;
    }
    this.plan.coverage.trees.push(folder);
    this.held.take(tree.entries, dropped);
    this.tooLarge.push(...dropped);
    this.ignored.push(...tree.ignored);
    return undefined;
  }

  private async addMention(path: string): Promise<void> {
    const { plan, setting } = this;
    if (
      this.held.covers(path) ||
      NOT_FILES.test(path) ||
      holdsHome(path, setting.home) ||
      isWithin(path, setting.stateFolder)
    )
      return;
    // A folder that all may write in, such as /tmp, is full of other programs' work.
    if (!mayWrite(outermostAbsent(path)) || (statsAt(path)?.mode ?? 0) & STICKY) return;
    const tooLarge = this.tooLarge.length;
    const why = await this.addFolder(path);
    if (why) plan.leftOut.push(path);
    else if (statsAt(path)?.isDirectory() && !plan.folders.some((held) => isWithin(path, held)))
      plan.folders.push(path);
    // It may well be only read.
    plan.leftOut.push(...this.tooLarge.splice(tooLarge));
  }

  /** Where the links in these folders lead, since a write to one of them lands there. */
  private linksOutOf(named: NamedPath[]): string[] {
    const folders = named.flatMap(({ path, followsLinks }) =>
      followsLinks && this.plan.entries.get(path)?.kind === 'folder' ? path : [],
    );
    const links =
      folders.length === 0
        ? []
        : [...this.plan.entries].filter(
            ([path, { kind }]) => kind === 'link' && folders.some((folder) => isWithin(path, folder)),
          );
    const outside = [...new Set(links.flatMap(([path]) => realPathOf(path) ?? []))].filter(
      (path) => !this.held.covers(path),
    );
    this.plan.leftOut.push(...outside.slice(MAX_LINKS));
    return outside.slice(0, MAX_LINKS);
  }

  private async addIgnored(): Promise<void> {
    let looked = 0;
    for (const folder of this.ignored.filter((path) => this.plan.entries.get(path)?.isUnlisted)) {
      if (looked > IGNORED.entriesInAll) return;
      const tree = await this.held.look(folder, { maxEntries: IGNORED.entries });
      looked += tree?.entries.size ?? IGNORED.entries;
      const room = Math.min(this.setting.caps.bytes, this.held.bytes + IGNORED.bytes);
      if (tree && this.held.bytesWith(tree.entries) <= room) this.held.take(tree.entries);
    }
  }

  /** In the project, what is not held by now is left out on purpose, and the card says so. */
  private async addTouched(): Promise<void> {
    const { plan, reach } = this;
    const tried = new Set([...plan.folders, ...plan.coverage.trees]);
    for (const path of reach.touched ?? []) {
      if (this.held.covers(path) || [...selfAndAncestors(path)].some((at) => tried.has(at))) continue;
      tried.add(path);
      const why = plan.touched.length < MAX_TOUCHED ? await this.addTarget({ path, role: 'target' }) : 'too many';
      (why ? plan.leftOut : plan.touched).push(path);
    }
  }

  private addSiblings(named: string[]): void {
    const { plan } = this;
    const trees = new Set(plan.coverage.trees);
    plan.coverage.siblingsOf = named.filter(
      (path) => trees.has(path) && plan.entries.get(path)?.kind !== 'folder' && !this.held.covers(dirname(path)),
    );
    for (const path of siblingsOf(plan.coverage.siblingsOf)) {
      const stats = plan.entries.has(path) ? undefined : statsAt(path);
      if (!stats) continue;
      const entries = new Map([[path, stateOf(stats)]]);
      this.held.take(entries, this.held.overCap(entries));
    }
  }

  private noteWhatIsLeftOut(searched: string[]): void {
    const { plan, reach } = this;
    const mayChange = (path: string): boolean =>
      reach.openIn.length > 0 || searched.some((folder) => isWithin(path, folder));
    plan.entries.forEach(({ isUnlisted }, path) => {
      if (isUnlisted && mayChange(path)) plan.leftOut.push(path);
    });
    plan.leftOut = plan.leftOut.concat([...plan.uncopied].filter(mayChange));
    plan.leftOut = [...new Set(plan.leftOut)].sort();
    const [first, ...others] = this.tooLarge.filter(mayChange);
    if (!first || plan.obstacle) return;
    const files =
      others.length > 0
        ? `${this.name(first)} and ${counted(others.length, 'more file')} are`
        : `${this.name(first)} is`;
    plan.obstacle = `${files} over ${this.cap}`;
    plan.isPartial = true;
  }

  private get cap(): string {
    return `the cap of ${sizeInWords(this.setting.caps.bytes)}`;
  }

  private name(path: string): string {
    return briefPath(path, this.reach.cwd, this.setting.home);
  }

  private tooMany(path: string): string {
    const tooMany = this.held.isOutOfTime
      ? 'files than can be looked through in time'
      : `than ${counted(this.setting.caps.entries, 'file')}`;
    return `${this.name(path)} has more ${tooMany}`;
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

const mayWrite = (path: string): boolean => [path, dirname(path)].some((at) => isAllowed(at, constants.W_OK));
