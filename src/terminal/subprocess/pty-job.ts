import type { ReadStream, WriteStream } from 'node:tty';
import { startOnTerminal } from '../../system/user-command.js';
import { type Job, type JobSpec, OUTLIVE_SIGNALS } from './job.js';

export interface UserTerminal {
  input: ReadStream;
  output: WriteStream;
}

/** Runs on a pseudo-terminal that gets the user's keys. Undefined when node-pty is missing or cannot start one. */
export async function startPtyJob(spec: JobSpec, { input, output }: UserTerminal): Promise<Job | undefined> {
  // node-pty drops the last output of a process that exits, so the supervisor stays until its report has been read.
  // It waits in a job of its own (`set -m`), which takes the hang-up that would else end the background children.
  const supervisor = `${OUTLIVE_SIGNALS}
exec 8>&2 2>/dev/null; (exec "$@" 2>&8 8>&-); status=$?
exec 2>&8; set -m; (${spec.reportEnd}; command -p sleep 600); exit`;
  const args = ['-c', supervisor, 'sh', ...spec.words];
  const pty = await startOnTerminal(args, spec.environment, sizeOf(output)).catch(() => undefined);
  if (!pty) return undefined;
  const wasRaw = input.isRaw;
  const type = (keys: Buffer | string): void => pty.write(keys);
  const resize = (): void => pty.resize(...sizeOf(output));
  const reading = pty.onData((bytes) => spec.onBytes(Buffer.from(bytes)));
  input.setRawMode(true).on('data', type).resume();
  output.on('resize', resize);
  return {
    group: pty.pid,
    exited: new Promise((resolve) => pty.onExit(() => resolve())),
    interrupt: () => type('\x03'),
    release() {
      reading.dispose();
      output.off('resize', resize);
      input.off('data', type).pause();
      if (!input.destroyed) input.setRawMode(wasRaw);
      pty.kill('SIGKILL');
    },
  };
}

export function sizeOf(output: WriteStream | undefined): [columns: number, rows: number] {
  return [output?.columns || 80, output?.rows || 24];
}
