import { readdir } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { namesInFolder, targetStats } from '../system/names.js';
import type { Launch } from './launch.js';

/** By path, something that differs whenever the file does. */
export type Stamps = Map<string, string>;

export interface Survey {
  sources: Stamps;
  /** Of the language's settings and installed packages, all together. */
  setting: string;
}

/** The protocol's numbers. */
const [CREATED, CHANGED, DELETED] = [1, 2, 3];
const MAX_ENTRIES = 200_000;
const NO_SOURCES = /^(?:\..*|__pycache__|site-packages)$/;

/** Also of what git ignores, since generated code is imported too. Undefined when there is too much. */
export async function survey({ top, language, environment }: Launch): Promise<Survey | undefined> {
  const sources: Stamps = new Map();
  const libraries = environment.VIRTUAL_ENV && join(environment.VIRTUAL_ENV, 'lib');
  const settings = libraries ? namesInFolder(libraries).map((name) => join(libraries, name, 'site-packages')) : [];
  const folders = [top];
  let seen = 0;
  for (const folder of folders) {
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    seen += entries.length;
    if (seen > MAX_ENTRIES) return undefined;
    for (const entry of entries) {
      const path = join(folder, entry.name);
      // npm's own list changes with every install. The folder's time covers the other managers.
      if (entry.name === 'node_modules') settings.push(path, join(path, '.package-lock.json'));
      else if (language.settings.test(entry.name)) settings.push(path);
      else if (entry.isDirectory()) folders.push(...(NO_SOURCES.test(entry.name) ? [] : [path]));
      else if (extname(entry.name) in language.ids) sources.set(path, stampOf(path));
    }
  }
  return { sources, setting: settings.map((path) => path + stampOf(path)).join() };
}

export function changesBetween(before: Stamps, after: Stamps): { path: string; type: number }[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .map((path) => ({ path, type: after.has(path) ? (before.has(path) ? CHANGED : CREATED) : DELETED }));
}

/** An undo or a `cp -p` puts the modification time back, but never the change time. */
function stampOf(path: string): string {
  const stats = targetStats(path);
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}
