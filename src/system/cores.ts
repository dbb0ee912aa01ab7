import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';

/** Only Linux tells these things at once. Elsewhere every file is absent, and so every core is free. */
function read(path: string): string {
  try {
    return readFileSync(path, 'latin1');
  } catch {
    return '';
  }
}

export function physicalCores(): number {
  return Math.ceil(availableParallelism() / (read('/sys/devices/system/cpu/smt/active').trim() === '1' ? 2 : 1));
}

/** How many processors nothing else wants at this instant. The load average would lag by a minute. */
export function freeProcessors(): number {
  const others = Number.parseInt(read('/proc/loadavg').split(' ')[3] ?? '1', 10) - 1;
  return others > 0 ? cpus().length - others : Number.POSITIVE_INFINITY;
}

/** Whether a program of that name has a thread at work. */
export function activityOf(name: RegExp): 'absent' | 'idle' | 'working' {
  const stats = readdirSync('/proc')
    .filter((pid) => /^\d+$/.test(pid) && name.test(read(`/proc/${pid}/comm`).trim()))
    .flatMap((pid) => threadsOf(pid).map((thread) => read(`/proc/${pid}/task/${thread}/stat`)));
  if (stats.length === 0) return 'absent';
  return stats.some((stat) => stat.includes(') R ')) ? 'working' : 'idle';
}

function threadsOf(pid: string): string[] {
  try {
    return readdirSync(`/proc/${pid}/task`);
  } catch {
    return [];
  }
}
