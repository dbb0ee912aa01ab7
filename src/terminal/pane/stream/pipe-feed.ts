import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { shortId } from '../../../core/short-id.js';
import { isRunning } from '../../../system/process-table.js';
import { setMark, unsetMarkIf } from '../../copilot-pane/commands.js';
import { quotePosix } from '../../subprocess/quoting.js';
import type { Pane } from '../pane.js';
import type { Feed, FeedListener } from './feed.js';
import { openFifo } from './fifo.js';

const PATIENCE_MS = 10_000;

/** A pane has one pipe. It is free if unused, or if its reader was a panemate that has been killed. */
export function isPipeFree(pane: Pane): boolean {
  const [piped, owner = ''] = pane.pipe;
  const [reader = '', copier = ''] = owner.split('-');
  return piped === '0' || (isRunning(Number(copier)) && !isRunning(Number(reader)));
}

/** Reads a pane through pipe-pane, which no client or option of the user's can notice. */
export async function openPipeFeed(pane: Pane, listener: FeedListener): Promise<Feed> {
  const { path, socket, unlink } = await openFifo(tmpdir(), 'read');
  // The end is spelled out, because macOS does not report the end of a named pipe to a poller.
  const farewell = shortId() + shortId();
  const script = `exec >${quotePosix(path)}; echo $$; command -p cat; echo ${farewell}`;
  let copier = '';
  let tail = '';
  socket.on('data', (data: Buffer) => {
    const greeting = copier ? 0 : data.indexOf('\n') + 1;
    copier ||= data.toString('latin1', 0, greeting).trim();
    tail = (tail + data.toString('latin1', Math.max(0, data.length - 64))).slice(-64);
    const isLast = tail.endsWith(`${farewell}\n`);
    listener.bytes(data.subarray(greeting, isLast ? Math.max(0, data.length - farewell.length - 1) : undefined));
    if (isLast) listener.lost();
  });

  try {
    await Promise.all([
      once(socket, 'data', { signal: AbortSignal.timeout(PATIENCE_MS) }),
      // tmux expands both formats and times in the command.
      pane.tmux.run(['pipe-pane', '-O', '-t', pane.id, script.replace(/[#%]/g, '$&$&')]),
    ]);
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    unlink();
  }
  const owner = `${process.pid}-${copier}`;
  const marking = pane.attempt(setMark(pane.id, 'pipe', owner));

  return {
    async stop(): Promise<void> {
      const isOurs = !tail.endsWith(`${farewell}\n`) && isRunning(Number(copier));
      socket.destroy();
      await marking;
      await pane.attempt(unsetMarkIf(pane.id, 'pipe', owner), ...(isOurs ? [['pipe-pane', '-t', pane.id]] : []));
    },
  };
}
