import { spawnSync } from 'node:child_process';
import { trustedPath } from '../system/programs.js';

/** A process and all that it has started. A server is often the grandchild of `npx` or a shell, which pass no signal on. */
export function processTree(root: number): number[] {
  const env = { PATH: trustedPath(process.env) };
  const { stdout } = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { env, encoding: 'utf8', timeout: 5000 });
  const rows = (stdout ?? '').split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const tree = new Set([root]);
  for (const pid of tree) {
    for (const [child, parent] of rows) if (child && parent === pid) tree.add(child);
  }
  return [...tree];
}

/** Returns those that were still there to get it. The signal 0 only asks. */
export function signalEach(pids: readonly number[], signal: NodeJS.Signals | 0): number[] {
  return pids.filter((pid) => {
    try {
      return process.kill(pid, signal);
    } catch {
      return false;
    }
  });
}
