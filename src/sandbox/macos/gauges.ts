import { runProgram } from '../../system/run.js';
import type { Usage } from '../attempt.js';

const SYSTEM = { environment: { PATH: '/usr/bin:/bin' }, keepsPath: true };

/** Of a process group, and the folder that it writes to. */
export async function usageOf(group: number, scratch: string): Promise<Usage> {
  const [table, sizes] = await Promise.all([
    runProgram('/bin/ps', ['-A', '-o', 'pgid=', '-o', 'rss='], SYSTEM),
    runProgram('/usr/bin/du', ['-ak', scratch], SYSTEM),
  ]);
  const members = table.stdout
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter(([pgid]) => pgid === group);
  const entries = sizes.stdout.trimEnd().split('\n');
  return {
    processes: members.length,
    memoryBytes: 1024 * members.reduce((sum, [, kilobytes = 0]) => sum + kilobytes, 0),
    diskBytes: 1024 * Number.parseInt(entries.at(-1) ?? '0', 10),
    files: entries.length,
  };
}
