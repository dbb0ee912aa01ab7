import { statfsSync } from 'node:fs';
import { namesInFolder, textAt } from '../../system/names.js';
import type { Usage } from '../attempt.js';

/** More than any cap, so that a fork bomb does not slow its own watch. */
const MOST_MEASURED = 2000;

/** `proc` is the sandbox's own /proc, and `scratch` a file system of its own. */
export function usageOf(proc: string, scratch: string): Usage {
  const pids = namesInFolder(proc).filter(Number).slice(0, MOST_MEASURED);
  // One that has ended has no such lines.
  const sizes = pids
    .map((pid) => [...textAt(`${proc}/${pid}/status`).matchAll(/^Rss(?:Anon|Shmem):\s*(\d+)/gm)])
    .filter((lines) => lines.length > 0);
  const { blocks, bfree, bsize, files, ffree } = statfsSync(scratch);
  return {
    processes: sizes.length,
    memoryBytes: 1024 * sizes.flat().reduce((sum, [, kilobytes]) => sum + Number(kilobytes), 0),
    diskBytes: (blocks - bfree) * bsize,
    files: files - ffree,
  };
}

/**
 * Whether a process in the network namespace of `pid` has called an address that nothing in there answers. The
 * kernel counts that, however the program takes it.
 */
export function hasCalledOut(pid: number): boolean {
  const lines = textAt(`/proc/${pid}/net/snmp`).split('\n');
  const isCounted = (protocol: string, counter: string): boolean => {
    const [names = [], values = []] = lines.filter((line) => line.startsWith(protocol)).map((line) => line.split(' '));
    return Number(values[names.indexOf(counter)]) > 0;
  };
  return (
    isCounted('Ip:', 'OutNoRoutes') ||
    isCounted('Tcp:', 'AttemptFails') ||
    isCounted('Udp:', 'NoPorts') ||
    /^(Ip6OutNoRoutes|Udp6NoPorts)\s+[1-9]/m.test(textAt(`/proc/${pid}/net/snmp6`))
  );
}
