import type { ChildProcess } from '../system/run.js';
import { quotePosix } from '../terminal/subprocess/quoting.js';
import type { Attempt, Job, Usage } from './attempt.js';
import type { Limits } from './limits.js';

const POLL_MS = 25;

/**
 * The script for `sh -c` that runs "$@" under the kernel's limits. Node gives a child sockets for its output, which
 * cannot be opened as /dev/stdout, so pipes go between. Descriptor 3 gets the exit status.
 */
export function supervisorScript({ processes, memoryBytes, diskBytes }: Limits, input: string): string {
  // These count threads and reserved memory too, so they only back up what `Watch` measures.
  const backstops =
    process.platform === 'linux'
      ? [`ulimit -d ${Math.ceil((2 * memoryBytes) / 1024)}`, `ulimit -p ${4 * processes} || ulimit -u ${4 * processes}`]
      : [];
  const limits = ['ulimit -c 0', `ulimit -f ${Math.ceil(diskBytes / 512)}`, ...backstops].join('; ');
  const run = `({ ${limits}; } 2>/dev/null; exec "$@" <${quotePosix(input)} 2>&5 3>&- 4>&- 5>&-); echo "$?" >&3`;
  return `{ { ${run}; } 5>&1 >&4 2>/dev/null | command -p cat >&2; } 4>&1 | command -p cat`;
}

/** Collects a sandbox's output, and ends it at a limit. */
export class Watch {
  readonly seen: Pick<Attempt, 'output' | 'errors' | 'passed'> = { output: '', errors: '' };
  private readonly job: Job;
  private readonly end: () => void;
  private timer: NodeJS.Timeout | undefined;

  constructor(child: ChildProcess, job: Job, end: () => void) {
    [this.job, this.end] = [job, end];
    let bytes = 0;
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => {
        const part = text.slice(0, Math.max(0, job.limits.outputBytes - bytes));
        bytes += Buffer.byteLength(text);
        this.seen.output += part;
        if (stream === child.stderr) this.seen.errors += part;
        if (bytes > job.limits.outputBytes) this.cut('outputBytes');
      });
    }
    job.signal.addEventListener('abort', end);
    this.poll(() => {});
  }

  /** From now on `look` is called at short intervals. */
  poll(look: () => void): void {
    clearInterval(this.timer);
    this.timer = setInterval(
      () => (performance.now() > this.job.deadline ? this.cut('milliseconds') : look()),
      POLL_MS,
    );
  }

  check(usage: Partial<Usage>): void {
    for (const [limit, used] of Object.entries(usage) as [keyof Usage, number][]) {
      if (used >= this.job.limits[limit]) this.cut(limit);
    }
  }

  stop(): void {
    clearInterval(this.timer);
    this.job.signal.removeEventListener('abort', this.end);
  }

  private cut(limit: keyof Limits): void {
    this.seen.passed ??= limit;
    this.end();
  }
}
