import { once } from 'node:events';
import { Socket } from 'node:net';
import { sendSignal } from '../../system/process-table.js';
import { startOnPipe } from '../../system/user-command.js';
import { type Job, type JobSpec, OUTLIVE_SIGNALS } from './job.js';

/** Runs with no terminal and no input, so that a program that would prompt fails at once. */
export async function startPipeJob({ words, environment, reportEnd, onBytes }: JobSpec): Promise<Job> {
  // Node's own "pipes" are sockets, on which Linux cannot open /dev/stdout. `cat` puts a true pipe in between.
  const supervisor = `${OUTLIVE_SIGNALS}
{ ${OUTLIVE_SIGNALS}; (exec "$@" 2>&1); status=$?; ${reportEnd}; } | { trap '' INT TERM QUIT; command -p cat; }`;
  const { pid: group, output, unref } = await startOnPipe(['-c', supervisor, 'sh', ...words], environment);
  output.on('data', onBytes);
  return {
    group,
    exited: once(output, 'close').then(
      () => {},
      () => {},
    ),
    interrupt: () => sendSignal(-group, 'SIGINT'),
    release() {
      // The pipe stays open, since a background child would die of writing to a closed one.
      output.off('data', onBytes).resume();
      if (output instanceof Socket) output.unref();
      unref();
    },
  };
}
