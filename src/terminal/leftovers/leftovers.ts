import { setTimeout as delay } from 'node:timers/promises';
import type { LeftRunning } from '../../core/shell.js';
import { allPids, isRunning, type Member, readMembers } from '../../system/process-table.js';

/** Nothing announces the end of another process's child, so it has to be looked for. */
const LOOK_AGAIN_MS = 50;

/** Finds what one command leaves running, among the processes that are newer than this. */
export class Leftovers {
  private readonly older: ReadonlySet<number>;

  private constructor(older: ReadonlySet<number>) {
    this.older = older;
  }

  static async fromNow(): Promise<Leftovers> {
    return new Leftovers(new Set(await allPids()));
  }

  /** The new processes on the terminal of an interactive shell. */
  async beside(shellPid: number): Promise<Member[]> {
    return (await this.inSession(shellPid)).members;
  }

  /**
   * The background and suspended jobs of a shell whose prompt is back. The shell's own group is drawing that prompt,
   * and the foreground is a hook's or the user's next command, unless `fg` has brought back a job that was `seen` before.
   */
  async jobsOf(shellPid: number, seen: readonly Member[] = []): Promise<LeftRunning | undefined> {
    const { shell, members } = await this.inSession(shellPid);
    const isJob = ({ group, isForeground }: Member): boolean =>
      group !== shell?.group && (!isForeground || seen.some((earlier) => earlier.group === group));
    return this.follow(members.filter(isJob));
  }

  /** What a script with no job control has started and still runs. `isPlumbing` picks the script's own helpers. */
  async ofScript(leader: number, isPlumbing: Plumbing = () => false): Promise<LeftRunning | undefined> {
    const members = await readMembers((pid) => !this.older.has(pid));
    const isOwn = (member: Member): boolean => member.pid === leader || isPlumbing(member, members);
    const left = members.filter((member) => member.group === leader || member.session === String(leader));
    const jobs = left.filter((member) => !isOwn(member));
    return this.follow(jobs, leader);
  }

  /** A new process in an older job, such as the next step of a build in the background, is that job's. */
  private async inSession(shellPid: number): Promise<{ shell?: Member; members: Member[] }> {
    const all = await readMembers((pid) => pid === shellPid || !this.older.has(pid));
    const shell = all.find(({ pid }) => pid === shellPid);
    const members = all.filter((member) => member !== shell && member.session === shell?.session);
    const others = members.length > 0 ? await readMembers((pid) => this.older.has(pid)) : [];
    const olderJobs = new Set(others.map(({ group }) => group).filter((group) => group !== shell?.group));
    return { shell, members: members.filter(({ group }) => !olderJobs.has(group)) };
  }

  /** A job may start more processes before it ends, so its group is searched again. */
  private follow(first: Member[], leader?: number): LeftRunning | undefined {
    if (first.length === 0) return undefined;
    const groups = new Set(first.map(({ group }) => group));
    const untilEnded = async (): Promise<void> => {
      for (let members = first; members.length > 0; ) {
        await lookUntil(() => !members.some(({ pid }) => isRunning(pid)));
        const newer = await readMembers((pid) => pid !== leader && !this.older.has(pid));
        members = newer.filter(({ group }) => groups.has(group));
      }
    };
    return { pids: first.map(({ pid }) => pid), ended: untilEnded() };
  }
}

type Plumbing = (member: Member, all: readonly Member[]) => boolean;

/** Keeps no process alive. */
export async function lookUntil(isOver: () => unknown, milliseconds = LOOK_AGAIN_MS): Promise<void> {
  while (!(await isOver())) await delay(milliseconds, undefined, { ref: false });
}
