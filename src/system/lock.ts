import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { Failure } from '../core/failure.js';
import { shortId } from '../core/short-id.js';
import { isAlive, stampOf } from './liveness.js';

export interface LockOptions {
  /** How long to wait for a live holder. `Infinity` waits until the signal aborts. */
  patienceMs?: number;
  signal?: AbortSignal;
}

const PATIENCE_MS = 20_000;
const MAX_PAUSE_MS = 40;
const CLAIM = /^([^.]+)\.\w+\.(.+)$/;

/** Folders in which this process has looked for the dead holders of other locks too. */
const swept = new Set<string>();

/**
 * Takes the lock `name`, which must fit in a file name, among those kept in `folder/locks`. Returns the function that
 * lets go, or undefined while it is held, by this process too. A lock ends with its process, however that ends.
 */
export function tryLock(folder: string, name: string): (() => void) | undefined {
  const taken = claim(folder, name);
  return typeof taken === 'function' ? taken : undefined;
}

/** Waits for the lock without blocking, and holds it until `work` has settled. It is not re-entrant. */
export async function withLock<Result>(
  folder: string,
  name: string,
  work: () => Result | Promise<Result>,
  { patienceMs = PATIENCE_MS, signal }: LockOptions = {},
): Promise<Result> {
  for (const deadline = performance.now() + patienceMs; ; await pause(Math.random() * MAX_PAUSE_MS)) {
    signal?.throwIfAborted();
    const taken = claim(folder, name);
    if (typeof taken === 'function') {
      try {
        // Work that does not wait lets go in the same tick, so that the next call need not wait either.
        const result = work();
        return result instanceof Promise ? await result : result;
      } finally {
        taken();
      }
    }
    if (performance.now() >= deadline) {
      throw new Failure(
        'failed',
        `Another panemate (process ${taken}) holds the lock on ${name}. Let it finish, or end it.`,
      );
    }
  }
}

/**
 * Each contender leaves a claim of its own and then looks for others, so a dead holder's claim is removed with no race.
 * Returns the function that lets go, or the pid of a rival.
 */
function claim(folder: string, name: string): (() => void) | number {
  const claims = join(folder, 'locks');
  const own = `${stampOf(process.pid)}.${shortId()}.${name}`;
  const remove = (entry: string): void => rmSync(join(claims, entry), { force: true });
  mkdirSync(claims, { recursive: true, mode: 0o700 });
  writeFileSync(join(claims, own), '', { mode: 0o600 });
  let rival: number | undefined;
  for (const entry of readdirSync(claims)) {
    const [, stamp, claimed] = CLAIM.exec(entry) ?? [];
    if (!stamp || entry === own || (claimed !== name && swept.has(claims))) continue;
    if (!isAlive(stamp)) remove(entry);
    else if (claimed === name) rival = Number.parseInt(stamp, 10);
  }
  swept.add(claims);
  if (rival) remove(own);
  return rival ?? (() => remove(own));
}
