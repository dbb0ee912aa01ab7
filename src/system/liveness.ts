import { HAS_PROC, readProc, statFields } from './process-table.js';
import { outputOfSync } from './run.js';

const startOf = HAS_PROC ? startByProc : startByPs;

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
  const start = statFields(pid)[19];
  return start && `${start}b${readProc('sys/kernel/random/boot_id').slice(0, 8)}`;
}

/** For systems without /proc. Exported so that it can be tested on Linux too. */
export function startByPs(pid: number): string | undefined {
  const stdout = outputOfSync('/bin/ps', ['-o', 'stat=', '-o', 'lstart=', '-p', String(pid)], {
    LC_ALL: 'C',
    TZ: 'UTC',
  });
  // To answer that it has ended would give its locks away.
  if (stdout === undefined) throw new Error('/bin/ps could not be run');
  const [state, ...date] = stdout.trim().split(/\s+/);
  return !state || state.startsWith('Z') ? undefined : date.join('').replaceAll(':', '');
}
