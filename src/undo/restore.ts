import {
  chmodSync,
  lchownSync,
  linkSync,
  lutimesSync,
  mkdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { codeOf } from '../core/failure.js';
import { writeAttributes } from '../system/attributes.js';
import { onDisk, statsAt } from '../system/names.js';
import { childOf, selfAndAncestors } from '../system/paths.js';
import type { Access } from './access.js';
import type { Step } from './assess.js';
import { sync, writeCopyTo } from './copies.js';
import { digestOfFile, type FileState, sameAttributes, sameTime } from './file-state.js';
import { gitFolderOf } from './git.js';
import { pacer } from './pace.js';

export interface Restored {
  /** The folders that stay, because they hold something that the change did not make. */
  kept: string[];
  /** The files that are back, but without their owner or an attribute. */
  imperfect: string[];
}

type Saved = Step & { before: FileState };

const DRAFT = '.panemate-undo-draft';
const SYNCS_AT_ONCE = 16;

/** Told of a file before it is written over, and of none once that is done. */
type OnWrite = (path?: string) => void;

/**
 * Puts each path back as it was. What the change made is removed only after all else is back and on the disk, so an
 * undo that is cut short loses nothing and can be run again.
 */
export function restore(steps: Step[], copies: string, access: Access, onWrite: OnWrite): Promise<Restored> {
  return new Restorer(steps, copies, access, onWrite).run();
}

/** What a kill may have left beside these paths. */
export function removeDrafts(paths: string[]): void {
  for (const folder of new Set(paths.map((path) => dirname(path)))) {
    if (statsAt(childOf(folder, DRAFT))) rmSync(onDisk(childOf(folder, DRAFT)));
  }
}

class Restorer {
  private readonly steps: Step[];
  private readonly copies: string;
  private readonly access: Access;
  private readonly result: Restored = { kept: [], imperfect: [] };
  /** A name that each hard-linked file has now, by the inode that it had. */
  private readonly twins = new Map<number, string>();
  private readonly pause = pacer();

  private readonly onWrite: OnWrite;

  constructor(steps: Step[], copies: string, access: Access, onWrite: OnWrite) {
    [this.steps, this.copies, this.access, this.onWrite] = [steps, copies, access, onWrite];
  }

  async run(): Promise<Restored> {
    const { steps } = this;
    const saved = steps.filter((step): step is Saved => step.before !== undefined);
    const rebuilt = saved.filter(({ keptContents }) => !keptContents);
    const folders = new Set(steps.map(({ path }) => dirname(path)));
    for (const folder of folders) this.access.open(folder);
    for (const { path, now } of steps) if (now?.kind === 'file') this.twins.set(now.inode, path);

    const inTheWay = stepsInTheWay(steps, rebuilt);
    await this.remove([...inTheWay], true);
    for (const step of rebuilt) {
      await this.pause();
      await this.rebuild(inTheWay.has(step) ? { ...step, now: undefined } : step);
    }
    await syncAll([...rebuilt.flatMap(({ path, before }) => (before.kind === 'file' ? path : [])), ...folders]);
    await this.remove(
      steps.filter((step) => !step.before && !inTheWay.has(step)),
      false,
    );
    for (const step of saved.toReversed()) {
      if (step.keptContents || step.before.kind === 'folder') this.setAttributes(step.path, step);
      this.access.forget(step.path);
    }
    return this.result;
  }

  /** One entry at a time: nothing here deletes a tree. */
  private async remove(steps: Step[], isNeeded: boolean): Promise<void> {
    const { kept } = this.result;
    for (const { path, now } of steps.toReversed()) {
      await this.pause();
      try {
        (now?.kind === 'folder' ? rmdirSync : unlinkSync)(onDisk(path));
      } catch (error) {
        if (codeOf(error) === 'ENOENT') continue;
        if (codeOf(error) !== 'ENOTEMPTY' && codeOf(error) !== 'EEXIST') throw error;
        if (isNeeded) throw new Error(`${path} is in the way, and holds newer files`);
        kept.splice(0, kept.length, ...kept.filter((inner) => !inner.startsWith(`${path}/`)), path);
      }
    }
  }

  private async rebuild(step: Saved): Promise<void> {
    const { path, before, now } = step;
    if (!now) mkdirSync(onDisk(dirname(path)), { recursive: true });
    if (before.kind === 'folder')
      return void (now?.kind === 'folder' || mkdirSync(onDisk(path), { recursive: true, mode: 0o700 }));
    if (isWrittenInPlace(step) && (await this.writeOver(step))) return;
    const draft = childOf(dirname(path), DRAFT);
    try {
      if (before.kind === 'link') symlinkSync(onDisk(before.target ?? ''), onDisk(draft));
      const isLinked = before.kind === 'file' && (await this.linkToTwin(draft, step));
      if (before.kind === 'file' && !isLinked) await writeCopyTo(draft, this.copies, before, true);
      this.setAttributes(draft, step);
      renameSync(onDisk(draft), onDisk(path));
      if (before.kind === 'file' && before.links > 1) this.twins.set(before.inode, path);
    } finally {
      rmSync(onDisk(draft), { force: true });
    }
  }

  /** False when the file forbids it, as a program that is running does. */
  private async writeOver(step: Saved): Promise<boolean> {
    const { path, before } = step;
    this.onWrite(path);
    try {
      await writeCopyTo(path, this.copies, before, false);
    } catch (error) {
      if (codeOf(error) === 'ETXTBSY' || codeOf(error) === 'EACCES') return false;
      throw error;
    }
    this.twins.set(before.inode, path);
    this.setAttributes(path, step);
    this.onWrite();
    return true;
  }

  private async linkToTwin(draft: string, { path, before }: Saved): Promise<boolean> {
    if (before.links < 2) return false;
    for (const twin of [before.twin, this.twins.get(before.inode)]) {
      const stats = twin && twin !== path ? statsAt(twin) : undefined;
      if (!twin || !stats?.isFile() || stats.size !== before.size) continue;
      if ((await digestOfFile(twin, stats.size)) !== before.digest && !this.isYetToRestore(twin, before)) continue;
      linkSync(onDisk(twin), onDisk(draft));
      return true;
    }
    return false;
  }

  /** The twin was changed in place, and a later step mends it. */
  private isYetToRestore(twin: string, before: FileState): boolean {
    return this.steps.some(
      (step) => step.path === twin && isWrittenInPlace(step) && step.before?.digest === before.digest,
    );
  }

  /** `at` is the step's path, or its draft. */
  private setAttributes(at: string, { path, before, after, now, keptContents }: Saved): void {
    const stats = statsAt(at);
    if (!stats) return;
    const isOwned =
      (stats.uid === before.uid && stats.gid === before.gid) ||
      attempt(() => lchownSync(onDisk(at), before.uid, before.gid));
    // What the command left alone stays as the user has it now.
    const { attributes } = now?.kind === before.kind && after && sameAttributes(before, after) ? now : before;
    const refused =
      before.kind === 'link' ? [] : writeAttributes(at, attributes).filter((name) => attributes?.[name] !== undefined);
    if (!isOwned || refused.length > 0) this.result.imperfect.push(path);
    const mode = keptContents && now && before.mode === after?.mode ? now.mode : before.mode;
    if (before.kind !== 'link' && ((statsAt(at)?.mode ?? 0) & 0o7777) !== mode) chmodSync(onDisk(at), mode);
    // Contents that are put back get the present time, so that `make` sees them. Git judges its index by its old one.
    const isReplaced = now !== undefined && now.kind === before.kind && !gitFolderOf(path);
    const getsOwnTime = keptContents ? now && after && sameTime(now, after) : !isReplaced;
    const time = getsOwnTime ? before.mtimeMs / 1000 : undefined;
    if (time !== undefined) attempt(() => lutimesSync(onDisk(at), stats.atime, time));
    else if (!keptContents && before.kind === 'file') attempt(() => lutimesSync(onDisk(at), stats.atime, new Date()));
  }
}

/**
 * A file that was changed in place is put back so: it keeps its other hard links, and a program that has it open goes
 * on with it. Any other appears whole, by a rename, as git's own files must.
 */
function isWrittenInPlace({ path, before, now, keptContents }: Step): boolean {
  const isSameFile = before?.kind === 'file' && now?.kind === 'file' && now.inode === before.inode;
  return isSameFile && !keptContents && !gitFolderOf(path) && (before.links > 1 || now.links === 1);
}

/** What must go first: a folder where a file belongs, the reverse, and a name that differs only in case. */
function stepsInTheWay(steps: Step[], rebuilt: Saved[]): Set<Step> {
  const folded = (path: string): string => path.toLowerCase().normalize();
  const wanted = new Set(rebuilt.map(({ path }) => folded(path)));
  const isMisfit = ({ path, before, now }: Step): boolean =>
    before ? (before.kind === 'folder') !== (now?.kind === 'folder') : wanted.has(folded(path));
  const misfits = new Set(steps.filter((step) => step.now && isMisfit(step)).map(({ path }) => path));
  if (misfits.size === 0) return new Set();
  return new Set(steps.filter(({ path, now }) => now && [...selfAndAncestors(path)].some((at) => misfits.has(at))));
}

async function syncAll(paths: string[]): Promise<void> {
  const work = async (): Promise<void> => {
    // A file that its owner may not read cannot be opened for this.
    for (let path = paths.pop(); path; path = paths.pop()) await sync(path).catch(() => {});
  };
  await Promise.all(Array.from({ length: SYNCS_AT_ONCE }, work));
}

/** Only its owner may set a file's time, and only root its owner. */
function attempt(work: () => void): boolean {
  try {
    work();
    return true;
  } catch (error) {
    if (codeOf(error) === 'EPERM' || codeOf(error) === 'EINVAL') return false;
    throw error;
  }
}
