import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const startOf = process.platform === 'linux' ? startByProc : startByPs;

let ownStart: string | undefined;

/**
 * Names a process for good, where a pid alone is given out again. It is the pid, a dash, and letters and digits that
 * tell when it started, so it fits in a file name. Undefined for a process that has ended, a zombie included.
 */
export function stampOf(pid: number): string | undefined {
  if (!Number.isSafeInteger(pid) || pid <= 0) return undefined;
  if (pid === process.pid) ownStart ??= startOf(pid);
  const start = pid === process.pid ? ownStart : startOf(pid);
  return start && `${pid}-${start}`;
}

/** Whether the process that had this stamp still runs. False for text that is no stamp. */
export function isAlive(stamp: string): boolean {
  return stampOf(Number.parseInt(stamp, 10)) === stamp;
}

/** The start is counted from the boot, so the boot is named too. */
function startByProc(pid: number): string | undefined {
  const stat = readProc(`${pid}/stat`);
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!stat || /^[ZX]/.test(fields[0] ?? '')) return undefined;
  return `${fields[19]}b${readProc('sys/kernel/random/boot_id').slice(0, 8)}`;
}

function readProc(file: string): string {
  try {
    return readFileSync(`/proc/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** For systems without /proc. Exported so that it can be tested on Linux too. */
export function startByPs(pid: number): string | undefined {
  const { stdout, error } = spawnSync('/bin/ps', ['-o', 'stat=', '-o', 'lstart=', '-p', String(pid)], {
    env: { LC_ALL: 'C', TZ: 'UTC' },
    encoding: 'utf8',
  });
  if (error) throw error;
  const [state, ...date] = stdout.trim().split(/\s+/);
  return !state || state.startsWith('Z') ? undefined : date.join('').replaceAll(':', '');
}
