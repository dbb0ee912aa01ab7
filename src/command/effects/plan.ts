import { codeOf } from '../../core/failure.js';
import { Disk, type Outcome, Unknowable } from './disk.js';
import { statsAt, type Target } from './scope.js';

export type Verb =
  | 'deletes'
  | 'discards changes in'
  | 'overwrites'
  | 'edits'
  | 'appends to'
  | 'moves'
  | 'changes the mode of'
  | 'touches'
  | 'updates'
  | 'creates';

const KERNEL_FILE = /^\/(proc|sys|dev(?!\/shm\/))(\/|$)/;

/** What a line is found to do, gathered one command at a time. */
export class Plan {
  readonly disk: Disk;
  readonly targets: Target[] = [];
  /** What it is expected to delete. `targets` also holds what it only might. */
  readonly deleted: Target[] = [];
  readonly affected = new Map<Verb, Map<string, { deep: boolean }>>();
  readonly remarks = new Set<string>();
  /** Each completes "cannot be undone: ...". */
  readonly obstacles: string[] = [];
  /** The ways in which it treats files. Both together can part a file from its other hard links. */
  readonly ways = new Set<'in place' | 'unlinks'>();
  /** Whether the changes so far have only brought a work tree back to what git holds. */
  progress: 'untouched' | 'tidied' | 'changed' = 'untouched';
  repository?: string;
  /** It leaves something in git that an undo does not take back. */
  isFilesOnly = false;
  meansToDelete = false;
  isCutShort = false;
  /** How long it may still wait for git. */
  gitMs: number;
  private isLikely = true;

  constructor(scanMs: number, gitMs: number) {
    this.disk = new Disk(scanMs);
    this.gitMs = gitMs;
  }

  /** The path can be replaced or removed, with all that it holds. */
  replace(path: string, outcome: Outcome): void {
    this.save({ path, deep: true, contents: true });
    this.ways.add('unlinks');
    this.disk.expect(path, outcome, this.isLikely);
  }

  /** The file's own bytes can change. A folder there only makes the command fail. */
  write(path: string): void {
    const kind = this.disk.kindAt(path);
    if (kind === 'special') this.obstacles.push(`${path} is not a regular file`);
    this.save({ path, deep: false, contents: true });
    if (kind === 'file' || this.disk.isGuess(path)) this.ways.add('in place');
    if (kind !== 'folder') this.disk.expect(path, 'file', this.isLikely);
  }

  /** Only a mode or a time can change. */
  adjust(path: string, deep: boolean): void {
    this.save({ path, deep, contents: false });
    this.ways.add('in place');
  }

  /** Without `deep`, a folder goes only when it is empty. */
  delete(path: string, deep: boolean): void {
    const target = { path, deep, contents: true };
    this.save(target);
    this.ways.add('unlinks');
    this.disk.expect(path, 'absent', this.isLikely);
    if (this.isLikely) this.deleted.push(target);
    // What an earlier part of the line puts there cannot be counted yet.
    if (this.disk.isGuess(path) && !statsAt(path) && this.disk.kindAt(path) !== 'absent') this.say('deletes', path);
  }

  save(target: Target): void {
    if (KERNEL_FILE.test(target.path)) this.obstacles.push(`${target.path} is not a regular file`);
    this.targets.push(target);
    this.progress = 'changed';
  }

  say(verb: Verb, path: string, deep = false): void {
    if (this.isLikely) this.affected.set(verb, (this.affected.get(verb) ?? new Map()).set(path, { deep }));
  }

  remark(phrase: string): void {
    if (this.isLikely) this.remarks.add(phrase);
  }

  /** Saves what `work` finds, but keeps it off the card: it happens only if something goes another way. */
  async inCase(work: () => void | Promise<void>): Promise<void> {
    const wasLikely = this.isLikely;
    this.isLikely = false;
    try {
      await work();
    } catch (error) {
      this.obstacles.push(obstacleIn(error));
    } finally {
      this.isLikely = wasLikely;
    }
  }
}

/** Throws what is no obstacle, such as the end of the time. */
export function obstacleIn(error: unknown): string {
  if (error instanceof Unknowable) return error.message;
  const code = codeOf(error);
  if (!code) throw error;
  if (code === 'EILSEQ') return (error as Error).message;
  return `${(error as { path?: string }).path ?? 'a path'} cannot be read (${code})`;
}
