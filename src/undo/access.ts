import { chmodSync } from 'node:fs';
import { onDisk, statsAt } from '../system/names.js';

/** Lets an undo into what its owner has closed to themselves, as `chmod -R 644` does, and closes it again. */
export class Access {
  private readonly opened = new Map<string, { mode: number; inode: number }>();

  open(path: string): void {
    const stats = statsAt(path);
    if (!stats || stats.uid !== process.getuid?.() || stats.uid === 0) return;
    const needed = stats.isDirectory() ? 0o700 : stats.isFile() ? 0o600 : 0;
    if ((stats.mode & needed) === needed) return;
    chmodSync(onDisk(path), stats.mode | needed);
    this.opened.set(path, { mode: stats.mode, inode: stats.ino });
  }

  /** The path has been given the mode that it is to keep. */
  forget(path: string): void {
    this.opened.delete(path);
  }

  close(): void {
    for (const [path, { mode, inode }] of [...this.opened].sort(([a], [b]) => (a < b ? 1 : -1))) {
      if (statsAt(path)?.ino === inode) chmodSync(onDisk(path), mode);
    }
    this.opened.clear();
  }
}
