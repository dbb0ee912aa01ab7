import { outputOfSync } from '../system/run.js';

/** A process and all that it has started. A server is often the grandchild of `npx` or a shell, which pass no signal on. */
export function processTree(root: number): number[] {
  const stdout = outputOfSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], process.env);
  const rows = (stdout ?? '').split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const tree = new Set([root]);
  for (const pid of tree) {
    for (const [child, parent] of rows) if (child && parent === pid) tree.add(child);
  }
  return [...tree];
}
