import { once } from 'node:events';
import { Socket } from 'node:net';
import { type Job, type JobSpec, OUTLIVE_SIGNALS, signalGroup } from './job.js';

/** Runs with no terminal and no input, so that a program that would prompt fails at once. */
export async function startPipeJob({ words, environment, reportEnd, onBytes }: JobSpec): Promise<Job> {
  const { execa } = await import('execa');
  // Node's own "pipes" are sockets, on which Linux cannot open /dev/stdout. `cat` puts a true pipe in between.
  const supervisor = `${OUTLIVE_SIGNALS}
{ ${OUTLIVE_SIGNALS}; (exec "$@" 2>&1); status=$?; ${reportEnd}; } | { trap '' INT TERM QUIT; command -p cat; }`;
  const child = execa('/bin/sh', ['-c', supervisor, 'sh', ...words], {
    cwd: '/',
    env: environment,
    extendEnv: false,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
    buffer: false,
    reject: false,
  });
  const group = child.pid;
  if (group === undefined) throw new Error((await child).originalMessage);
  child.stdout.on('data', onBytes);
  return {
    group,
    exited: once(child.stdout, 'close').then(
      () => {},
      () => {},
    ),
    interrupt: () => signalGroup(group, 'SIGINT'),
    release() {
      // The pipe stays open, since a background child would die of writing to a closed one.
      child.stdout.off('data', onBytes).resume();
      if (child.stdout instanceof Socket) child.stdout.unref();
      child.unref();
    },
  };
}
