import { execFile } from 'node:child_process';
import { constants, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { shortId } from '../../../core/short-id.js';
import { trustedPath } from '../../../system/programs.js';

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
  await promisify(execFile)('mkfifo', ['-m', '600', path], {
    env: { PATH: `/usr/bin:/bin:${trustedPath(process.env)}` },
  });
  const fd = openSync(path, constants.O_RDWR | constants.O_NONBLOCK);
  const socket = new Socket({ fd, readable: use === 'read', writable: use === 'write' }).on('error', () => {});
  return { path, socket, unlink: () => rmSync(path, { force: true }) };
}
