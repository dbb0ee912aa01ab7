import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../config/paths.js';
import { codeOf, Failure } from '../core/failure.js';
import { shortId } from '../core/short-id.js';

const MAX_WAIT_MS = 5000;
const MAX_PAUSE_MS = 20;

/**
 * Returns the function that lets go, or undefined while another live process has the lock.
 * Each contender leaves a claim of its own and then looks for others, so a dead holder's claim is removed with no race.
 */
export function tryLock(stateFolder: string, name: string): (() => void) | undefined {
  const folder = join(stateFolder, 'locks');
  const own = `${process.pid}.${shortId()}.${name}`;
  const remove = (claim: string): void => rmSync(join(folder, claim), { force: true });
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  writeFileSync(join(folder, own), '', { mode: PRIVATE_FILE });
  let isTaken = false;
  for (const claim of readdirSync(folder)) {
    const [, pid, claimed] = /^(\d+)\.\w+\.(.+)$/.exec(claim) ?? [];
    if (!pid || claim === own) continue;
    if (!isAlive(Number(pid))) remove(claim);
    else if (claimed === name) isTaken = true;
  }
  if (isTaken) remove(own);
  return isTaken ? undefined : () => remove(own);
}

/** For a short change to a file that several panemates share. */
export function withLock<T>(stateFolder: string, name: string, work: () => T): T {
  for (const deadline = performance.now() + MAX_WAIT_MS; performance.now() < deadline; ) {
    const release = tryLock(stateFolder, name);
    if (release) {
      try {
        return work();
      } finally {
        release();
      }
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * MAX_PAUSE_MS);
  }
  const claims = join(stateFolder, 'locks');
  throw new Failure('failed', `Another panemate holds the ${name} file. If none is running, empty ${claims}.`);
}

function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
