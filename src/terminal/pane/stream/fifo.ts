import { constants, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { shortId } from '../../../core/short-id.js';
import { runProgram } from '../../../system/run.js';

/** A named pipe that only this user can open. What passes through it is never on disk or in an argument. */
export interface Fifo {
  path: string;
  socket: Socket;
  /** Takes the name away. The ends that are open stay so. */
  unlink(): void;
}

/** Opened for both directions, so that the open does not wait for the other side and reads never see an end. */
export async function openFifo(folder: string, use: 'read' | 'write'): Promise<Fifo> {
  const path = join(folder, `panemate-${shortId()}.fifo`);
  const environment = { PATH: `/usr/bin:/bin:${process.env.PATH}` };
  const { status, fault, stderr } = await runProgram('mkfifo', ['-m', '600', path], { environment });
  if (status !== 0) throw new Error(fault ?? stderr.trim());
  const fd = openSync(path, constants.O_RDWR | constants.O_NONBLOCK);
  const socket = new Socket({ fd, readable: use === 'read', writable: use === 'write' }).on('error', () => {});
  return { path, socket, unlink: () => rmSync(path, { force: true }) };
}
