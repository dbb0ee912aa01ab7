import { randomBytes } from 'node:crypto';
import { readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf } from '../../core/failure.js';

/** What a process is doing with a level. It is part of the folder's name, so one rename takes it, for one process. */
export type Claim = 'saving' | 'running' | 'undoing' | 'removing';

export interface Level {
  id: string;
  folder: string;
  createdMs: number;
  claim?: Claim;
  /** The process that claimed it is alive. */
  isHeld: boolean;
}

const NAME = /^((\d{15})-[0-9a-f]{8})(?:\.(saving|running|undoing|removing)-(\d+))?$/;

/** Newest first. */
export async function listLevels(root: string): Promise<Level[]> {
  const names = await readdir(root).catch((error): string[] => {
    if (codeOf(error) === 'ENOENT') return [];
    throw error;
  });
  return names
    .sort()
    .reverse()
    .flatMap((name) => {
      const [, id, time, claim, pid] = NAME.exec(name) ?? [];
      if (!id) return [];
      const isHeld = pid !== undefined && isAlive(Number(pid));
      return { id, folder: join(root, name), createdMs: Number(time), claim: claim as Claim | undefined, isHeld };
    });
}

/** It sorts after the newest even when the clock was set back. Its folder is not made yet. */
export function newLevel(root: string, newest: Level | undefined): Level {
  const createdMs = Math.max(Date.now(), (newest?.createdMs ?? 0) + 1);
  const id = `${String(createdMs).padStart(15, '0')}-${randomBytes(4).toString('hex')}`;
  return { id, folder: join(root, `${id}.saving-${process.pid}`), createdMs, claim: 'saving', isHeld: true };
}

/** Undefined when another process took the level first. */
export async function setClaim(level: Level, claim: Claim | undefined): Promise<Level | undefined> {
  const folder = join(dirname(level.folder), claim ? `${level.id}.${claim}-${process.pid}` : level.id);
  try {
    await rename(level.folder, folder);
    return { ...level, folder, claim, isHeld: claim !== undefined };
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

export async function removeLevel(level: Level): Promise<void> {
  // On a full disk even the rename can fail.
  const taken = await setClaim(level, 'removing').catch(() => level);
  if (taken) await rm(taken.folder, { recursive: true, force: true });
}

/** Half made or half removed: never offered for an undo. */
export function isPartial({ claim }: Level): boolean {
  return claim === 'saving' || claim === 'removing';
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    // A process of another user cannot be a panemate that uses this folder.
    return false;
  }
}
