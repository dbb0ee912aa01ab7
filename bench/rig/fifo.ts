import { execFileSync } from 'node:child_process';
import { constants, openSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { afterRow } from './clean-up.js';
import type { Home } from './home.js';
import { Arrivals } from './wait.js';

export function makeFifo({ folder }: Home, name: string): string {
  const path = join(folder, name);
  execFileSync('mkfifo', [path]);
  return path;
}

/** `echo >bell` in that home tells the time, with no process and no screen in between. */
export function hangBell(home: Home): Arrivals<number> {
  const rings = new Arrivals<number>('the shell to ring');
  const fd = openSync(makeFifo(home, 'bell'), constants.O_RDWR | constants.O_NONBLOCK);
  const socket = new Socket({ fd, writable: false }).on('data', () => rings.add(performance.now()));
  afterRow(() => socket.destroy());
  return rings;
}
