import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { promisify } from 'node:util';
import type { Environment } from '../../../core/shell.js';

export interface Process {
  pid: number;
  parent: number;
  group: number;
  /** Whether it is in the foreground of its terminal. */
  isForeground: boolean;
  isStopped: boolean;
  /** The program, with no folder and no login dash. */
  name: string;
  args: string[];
}

const HAS_PROC = process.platform === 'linux';

/** A process and its descendants, parents first. Empty when it has ended. */
export async function processTree(root: number): Promise<Process[]> {
  // The children file is the quick way, and some kernels lack it.
  const all = existsSync(`/proc/${root}/task/${root}/children`) ? undefined : await allProcesses();
  const tree = all ? all.filter(({ pid }) => pid === root) : readProcess(root);
  for (const { pid } of tree) {
    tree.push(...(all ? all.filter(({ parent }) => parent === pid) : childrenOf(pid).flatMap(readProcess)));
  }
  return tree;
}

/** The pids above this process, nearest first. */
export async function ancestors(): Promise<number[]> {
  const all = HAS_PROC ? undefined : await allProcesses();
  const pids: number[] = [];
  for (let pid = process.ppid; pid > 0 && !pids.includes(pid); ) {
    pids.push(pid);
    pid = (all ? all.find((found) => found.pid === pid) : readProcess(pid)[0])?.parent ?? 0;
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
  return readProcess(pid)[0]?.isForeground === false;
}

/** The exports that a process started with. Only Linux tells. */
export function startingEnvironment(pid: number): Environment | undefined {
  const pairs = readProc(pid, 'environ').split('\0').filter(Boolean);
  return pairs.length > 0 ? Object.fromEntries(pairs.map(splitPair)) : undefined;
}

export function splitPair(pair: string): [string, string] {
  const at = pair.indexOf('=');
  return [pair.slice(0, at), pair.slice(at + 1)];
}

/** False where the kernel shows that the process works, sleeps or waits for another. */
export function mayBeReading({ pid }: Process): boolean {
  return !/\) [RD] /.test(readProc(pid, 'stat')) && !/nanosleep|do_wait|sigsuspend|pipe_/.test(readProc(pid, 'wchan'));
}

async function allProcesses(): Promise<Process[]> {
  if (HAS_PROC) return readdirSync('/proc').map(Number).filter(Boolean).flatMap(readProcess);
  const columns = ['pid', 'ppid', 'pgid', 'tpgid', 'stat', 'args'].flatMap((column) => ['-o', `${column}=`]);
  const { stdout } = await promisify(execFile)('/bin/ps', ['-Aww', ...columns], { maxBuffer: 64 * 1024 * 1024 });
  return stdout.split('\n').flatMap((line) => {
    const [pid, parent, group, foreground, state, ...args] = line.trim().split(/\s+/);
    return toProcess(Number(pid), [state, parent, group, foreground], args);
  });
}

function childrenOf(pid: number): number[] {
  return readProc(pid, `task/${pid}/children`).split(' ').filter(Boolean).map(Number);
}

function readProcess(pid: number): Process[] {
  const stat = readProc(pid, 'stat');
  const [state, parent, group, , , foreground] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return toProcess(pid, [state, parent, group, foreground], readProc(pid, 'cmdline').split('\0').filter(Boolean));
}

function toProcess(pid: number, [state, parent, group, foreground]: (string | undefined)[], args: string[]): Process[] {
  if (!state || state.startsWith('Z')) return [];
  const name = basename(args[0] ?? '').replace(/^-/, '');
  const isStopped = state.startsWith('T');
  const isForeground = group === foreground;
  return [{ pid, parent: Number(parent), group: Number(group), isForeground, isStopped, name, args: args.slice(1) }];
}

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}
