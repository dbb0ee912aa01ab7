import type { Dirent } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '../core/failure.js';
import { IgnoreRules, newPatterns } from './ignore-rules.js';
import { withinTimeLimit } from './time-limit.js';

export interface WalkOptions {
  signal: AbortSignal;
  /** Outside a repository, the .gitignore files count from this folder down. */
  base?: string;
  /** Only the files that match, written as in a .gitignore. `{a,b}` gives alternatives. */
  glob?: string;
}

export interface WalkEntry {
  /** From the folder that is walked. */
  path: string;
  /** `other` is a link, which is never followed, or a FIFO, socket or device. */
  kind: 'file' | 'folder' | 'other';
}

const STORES = new Set(['.git', '.hg', '.svn', '.jj']);
const KERNEL_FOLDERS = new Set(['/proc', '/sys', '/dev']);
const MAX_GLOBS = 64;

/**
 * What git would not ignore under a folder: one folder's entries at a time, sorted, and the shallowest folders first.
 * It reads no further than its caller does. Subfolders that cannot be read are passed over.
 */
export async function* walk(root: string, { signal, base = root, glob }: WalkOptions): AsyncGenerator<WalkEntry[]> {
  const wanted = glob ? newPatterns().add(alternativesOf(glob.replace(/^\.\//, ''))) : undefined;
  const tooSlow = `${glob ? 'The glob' : 'A .gitignore pattern'} takes too long to match. Use fewer \`*\` in it.`;
  const queue = [{ path: '', outer: await IgnoreRules.of(root, base) }];
  for (const { path, outer } of queue) {
    signal.throwIfAborted();
    const folder = join(root, path);
    const found = await readdir(folder, { withFileTypes: true }).catch((error) => (path ? [] : Promise.reject(error)));
    const rules = path ? await outer.inside(folder, new Set(found.map(({ name }) => name))) : outer;
    const select = (): WalkEntry[] =>
      found
        .filter((entry) => !STORES.has(entry.name) && !rules.ignores(join(folder, entry.name), entry.isDirectory()))
        .map((entry) => ({ path: join(path, entry.name), kind: kindOf(entry) }))
        .filter((entry) => !wanted || entry.kind === 'folder' || wanted.ignores(entry.path));
    const selected = wanted || rules.mayBeSlow ? withinTimeLimit(select, tooSlow) : select();
    const entries = selected.sort((a, b) => (a.path < b.path ? -1 : 1));
    for (const entry of entries) {
      if (entry.kind === 'folder' && !KERNEL_FOLDERS.has(join(root, entry.path)))
        queue.push({ path: entry.path, outer: rules });
    }
    yield wanted ? entries.filter(({ kind }) => kind !== 'folder') : entries;
  }
}

function kindOf(entry: Dirent): WalkEntry['kind'] {
  if (entry.isDirectory()) return 'folder';
  return entry.isFile() ? 'file' : 'other';
}

function alternativesOf(glob: string): string[] {
  const globs = [glob];
  for (let at = 0; at < globs.length; ) {
    const current = globs[at] as string;
    const [braces, inner] = /\{([^{}]*)\}/.exec(current) ?? [];
    if (braces === undefined || inner === undefined) at++;
    else globs.splice(at, 1, ...inner.split(',').map((choice) => current.replace(braces, () => choice)));
    if (globs.length > MAX_GLOBS)
      throw new Failure('failed', `The glob has over ${MAX_GLOBS} alternatives. Use fewer.`);
  }
  // A .gitignore says "all but" in two lines.
  return glob.startsWith('!') ? ['*', '!*/', ...globs] : globs;
}
