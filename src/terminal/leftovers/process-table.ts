import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';

/** A process that has not ended, and the job that it belongs to. Unlike a tree of children, this holds for orphans. */
export interface Member {
  pid: number;
  parent: number;
  group: number;
  /** Opaque. The terminal stands for it where `ps` names no session. */
  session: string;
  isForeground: boolean;
}

const HAS_PROC = process.platform === 'linux';

export async function allPids(): Promise<number[]> {
  return HAS_PROC ? readdirSync('/proc').map(Number).filter(Boolean) : (await askPs()).map(({ pid }) => pid);
}

/** Only what is wanted is read, which keeps this to about a millisecond on Linux. */
export async function readMembers(isWanted: (pid: number) => boolean): Promise<Member[]> {
  if (HAS_PROC) return (await allPids()).filter(isWanted).flatMap(readMember);
  return (await askPs()).filter(({ pid }) => isWanted(pid));
}

/** Starts no process. A process of another user's counts, and on Linux one that nobody has reaped does not. */
export function isAlive(pid: number): boolean {
  if (HAS_PROC) return readMember(pid).length > 0;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function readMember(pid: number): Member[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const [state, parent, group, session, , foreground] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return toMember([String(pid), state, parent, group, session, foreground]);
  } catch {
    return [];
  }
}

async function askPs(): Promise<Member[]> {
  const columns = ['pid', 'stat', 'ppid', 'pgid', 'tty', 'tpgid'].flatMap((column) => ['-o', `${column}=`]);
  const { stdout } = await promisify(execFile)('/bin/ps', ['-A', ...columns]).catch(() => ({ stdout: '' }));
  return stdout.split('\n').flatMap((line) => toMember(line.trim().split(/\s+/)));
}

function toMember([pid, state, parent, group, session = '', foreground]: (string | undefined)[]): Member[] {
  if (!state || /^[ZX]/.test(state)) return [];
  const isForeground = group === foreground;
  return [{ pid: Number(pid), parent: Number(parent), group: Number(group), session, isForeground }];
}
