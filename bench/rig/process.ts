import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

/** All but the memory come from Linux's /proc. */
export const HAS_PROC = existsSync('/proc/self/schedstat');

const procFile = (pid: number, name: string): string => readFileSync(`/proc/${pid}/${name}`, 'utf8');

export function residentMegabytes(pid: number): number {
  return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' })) / 1024;
}

/** Of the main thread. */
export function processorMs(pid: number): number {
  return Number.parseInt(procFile(pid, 'schedstat'), 10) / 1e6;
}

/** The page faults of all children that have ended, which grow with each process started. */
export function faultsOfChildren(pid: number): number {
  return Number(procFile(pid, 'stat').split(') ').at(-1)?.split(' ')[8]);
}
