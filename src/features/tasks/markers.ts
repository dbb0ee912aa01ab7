import { rm, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import { shortId } from '../../core/short-id.js';
import { readStateFile, writeStateFile } from '../../store/state-file.js';
import { isAlive, stampOf } from '../../system/liveness.js';

/** What is on the disk of a task for as long as it runs. It is only ever shown, never run. */
export interface Marked {
  text?: string;
  cwd?: string;
  /** The last that was started. */
  command?: string;
}

/** A task's file. It is named after this process, so one whose process has gone tells of a task that was cut off. */
export class Marker {
  private readonly path: string;
  private marked: Marked = {};
  private line: Promise<unknown> = Promise.resolve();

  constructor(folder: string) {
    this.path = join(folder, `${stampOf(process.pid)}.${shortId()}.json`);
  }

  write(more: Marked): Promise<void> {
    this.marked = { ...this.marked, ...more };
    return this.inOrder(() => writeStateFile(this.path, { version: 1, ...this.marked }));
  }

  remove(): Promise<void> {
    return this.inOrder(() => rm(this.path, { force: true }));
  }

  private inOrder(work: () => Promise<void>): Promise<void> {
    const done = this.line.then(work);
    this.line = done.catch(() => {});
    return done;
  }
}

/** Of two that start together, only the one that removes a file reports it. */
export async function takeCutOff(folder: string, names: string[]): Promise<Marked[]> {
  const taken: Marked[] = [];
  for (const name of names) {
    const stamp = /^(\d+-\w+)\.\w+\.json$/.exec(name)?.[1];
    if (!stamp || isAlive(stamp)) continue;
    const marked = readStateFile(join(folder, name), { parse: (value) => value as Marked }) ?? {};
    await unlink(join(folder, name)).then(
      () => taken.push(marked),
      () => {},
    );
  }
  return taken;
}
