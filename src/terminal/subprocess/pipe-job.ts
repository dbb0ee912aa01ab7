import { once } from 'node:events';
import { Socket } from 'node:net';
import { sendSignal } from '../../system/process-table.js';
import { startOnPipe } from '../../system/user-command.js';
import { type Job, type JobSpec, OUTLIVE_SIGNALS } from './job.js';

/** Ends the group when its input closes with no word, as it does when panemate is killed. */
const LIFELINE = `exec 9<&0 </dev/null
{ read -r word || { trap '' TERM; kill -TERM 0; command -p sleep 1; kill -KILL 0; }; } <&9 >/dev/null &
exec 9<&-`;

/** Runs with no terminal and no input, so that a program that would prompt fails at once. */
export async function startPipeJob({ words, environment, reportEnd, onBytes }: JobSpec): Promise<Job> {
  // Node's own "pipes" are sockets, on which Linux cannot open /dev/stdout. `cat` puts a true pipe in between.
  // The supervisor waits for the lifeline, which would else look like something that the command left running.
  const supervisor = `${LIFELINE}
${OUTLIVE_SIGNALS}
{ ${OUTLIVE_SIGNALS}; (exec "$@" 2>&1); status=$?; ${reportEnd}; } | { trap '' INT TERM QUIT; command -p cat; }
exec >/dev/null; wait`;
  const { pid: group, lifeline, output, unref } = await startOnPipe(['-c', supervisor, 'sh', ...words], environment);
  output.on('data', onBytes);
  return {
    group,
    exited: once(output, 'close').then(
      () => {},
      () => {},
    ),
    interrupt: () => sendSignal(-group, 'SIGINT'),
    release() {
      lifeline.end('\n');
      // The pipe stays open, since a background child would die of writing to a closed one.
      output.off('data', onBytes).resume();
      for (const stream of [lifeline, output]) if (stream instanceof Socket) stream.unref();
      unref();
    },
  };
}
