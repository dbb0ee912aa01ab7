import { readdirSync, readFileSync } from 'node:fs';
import { runProgram } from './run.js';

/** A process that has not ended, and the job that it belongs to. Unlike a tree of children, this holds for orphans. */
export interface Member {
  pid: number;
  parent: number;
  group: number;
  /** Opaque. The terminal stands for it where `ps` names no session. */
  session: string;
  /** Whether it is in the foreground of its terminal. */
  isForeground: boolean;
  isStopped: boolean;
  /** Its program and arguments, where `ps` has told them. */
  words?: string[];
}

export const HAS_PROC = process.platform === 'linux';

export async function allPids(): Promise<number[]> {
  return HAS_PROC ? readdirSync('/proc').map(Number).filter(Boolean) : (await membersByPs()).map(({ pid }) => pid);
}

/** Only what is wanted is read, which keeps this to about a millisecond on Linux. */
export async function readMembers(isWanted: (pid: number) => boolean = () => true): Promise<Member[]> {
  if (HAS_PROC) return (await allPids()).filter(isWanted).flatMap(readMember);
  return (await membersByPs()).filter(({ pid }) => isWanted(pid));
}

/** Starts no process. A process of another user's counts, and on Linux one that nobody has reaped does not. */
export function isRunning(pid: number): boolean {
  if (HAS_PROC) return readMember(pid).length > 0;
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** False when there is no process left that may get it. A negative pid is a group, and the signal 0 only asks. */
export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/** Empty when it has ended, and where there is no /proc. */
export function readMember(pid: number): Member[] {
  const [state, parent, group, session, , foreground] = statFields(pid);
  return toMember([String(pid), state, parent, group, session, foreground]);
}

/** The fields of /proc/PID/stat that follow the name. Empty when it has ended. */
export function statFields(pid: number): string[] {
  const stat = readProc(`${pid}/stat`);
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return stat && !hasEnded(fields[0]) ? fields : [];
}

export function readProc(file: string): string {
  try {
    return readFileSync(`/proc/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** For systems without /proc. Exported so that it can be tested on Linux too. */
export async function membersByPs(): Promise<Member[]> {
  const columns = ['pid', 'stat', 'ppid', 'pgid', 'tty', 'tpgid', 'args'].flatMap((column) => ['-o', `${column}=`]);
  const { stdout } = await runProgram('/bin/ps', ['-Aww', ...columns], { environment: { LC_CTYPE: 'en_US.UTF-8' } });
  return stdout.split('\n').flatMap((line) => {
    const fields = line.trim().split(/\s+/);
    return toMember(fields).map((member) => ({ ...member, words: fields.slice(6) }));
  });
}

function toMember([pid, state, parent, group, session = '', foreground]: (string | undefined)[]): Member[] {
  if (hasEnded(state)) return [];
  const ids = { pid: Number(pid), parent: Number(parent), group: Number(group), session };
  return [{ ...ids, isForeground: group === foreground, isStopped: state?.[0] === 'T' }];
}

function hasEnded(state = 'X'): boolean {
  return /^[ZX]/.test(state);
}
