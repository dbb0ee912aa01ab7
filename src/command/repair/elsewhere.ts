import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { targetStats } from '../../system/names.js';

const MAX_FOLDERS = 300;
/** What is in these was not written here, or is a copy of what was. */
const FOREIGN = /^\.|^(?:node_modules|vendor|venv|target|dist|build|__pycache__)$/;

/** Each place below `cwd` that has this relative path. Undefined in a tree too large to be sure of. */
export function placesBelow(cwd: string, path: string): string[] | undefined {
  const folders = [''];
  for (const folder of folders) {
    const inner = entriesOf(join(cwd, folder)).filter((entry) => entry.isDirectory() && !FOREIGN.test(entry.name));
    if (folders.length + inner.length > MAX_FOLDERS) return undefined;
    folders.push(...inner.map(({ name }) => join(folder, name)));
  }
  return folders.map((folder) => join(folder, path)).filter((place) => targetStats(join(cwd, place)));
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
