import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Environment } from '../../../core/shell.js';
import { HAS_PROC, type Member, readMember, readMembers, readProc } from '../../../system/process-table.js';

export interface Process extends Member {
  /** The program, with no folder and no login dash. */
  name: string;
  args: string[];
}

/** A process and its descendants, parents first. Empty when it has ended. */
export async function processTree(root: number): Promise<Process[]> {
  // The children file is the quick way, and some kernels lack it.
  const all = existsSync(`/proc/${root}/task/${root}/children`) ? undefined : await readMembers();
  const tree = all ? all.filter(({ pid }) => pid === root) : readMember(root);
  for (const { pid } of tree) {
    tree.push(...(all ? all.filter(({ parent }) => parent === pid) : childrenOf(pid).flatMap(readMember)));
  }
  return tree.map(withName);
}

/** The pids above this process, nearest first. */
export async function ancestors(): Promise<number[]> {
  const all = HAS_PROC ? undefined : await readMembers();
  const pids: number[] = [];
  for (let pid = process.ppid; pid > 0 && !pids.includes(pid); ) {
    pids.push(pid);
    pid = (all ? all.find((found) => found.pid === pid) : readMember(pid)[0])?.parent ?? 0;
  }
  return pids;
}

/** The job that has the pane's keyboard, its leader first. */
export function foregroundJob(tree: readonly Process[]): Process[] {
  const group = tree.find(({ isForeground }) => isForeground)?.group;
  return tree.filter((member) => member.group === group);
}

/** False too where the kernel cannot be asked without starting a process. */
export function hasLeftForeground(pid: number): boolean {
  return readMember(pid)[0]?.isForeground === false;
}

/** The exports that a process started with. Only Linux tells. */
export function startingEnvironment(pid: number): Environment | undefined {
  const pairs = readProc(`${pid}/environ`).split('\0').filter(Boolean);
  return pairs.length > 0 ? Object.fromEntries(pairs.map(splitPair)) : undefined;
}

function splitPair(pair: string): [string, string] {
  const at = pair.indexOf('=');
  return [pair.slice(0, at), pair.slice(at + 1)];
}

/** False where the kernel shows that the process works, sleeps or waits for another. */
export function mayBeReading({ pid }: Process): boolean {
  return (
    !/\) [RD] /.test(readProc(`${pid}/stat`)) && !/nanosleep|do_wait|sigsuspend|pipe_/.test(readProc(`${pid}/wchan`))
  );
}

function childrenOf(pid: number): number[] {
  return readProc(`${pid}/task/${pid}/children`).split(' ').filter(Boolean).map(Number);
}

/** `ps` does not say where a word ends, and on macOS programs lie under such folders as `Application Support`. */
export function withWholePaths(words: readonly string[]): string[] {
  const whole: string[] = [];
  for (let at = 0; at < words.length; ) {
    const path = (count: number): string => words.slice(at, at + count).join(' ');
    const isNearStart = whole.length < 3 && path(1).startsWith('/');
    const count = (isNearStart && [1, 2, 3, 4].find((parts) => existsSync(path(parts)))) || 1;
    whole.push(path(count));
    at += count;
  }
  return whole;
}

function withName(member: Member): Process {
  const [program = '', ...args] = member.words
    ? withWholePaths(member.words)
    : readProc(`${member.pid}/cmdline`).split('\0').filter(Boolean);
  return { ...member, name: basename(program).replace(/^-/, ''), args };
}
