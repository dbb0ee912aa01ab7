import { readdirSync, realpathSync } from 'node:fs';
import { posix } from 'node:path';

const MAX_MATCHES = 500;

export function hasGlob(text: string): boolean {
  return /[*?[]/.test(text);
}

/** Whether the text fits a pattern in which `*` is any run of characters and `?` is any one. Never backtracks far. */
export function fitsWildcard(pattern: string, text: string): boolean {
  let [at, star, resume] = [0, -1, 0];
  for (let index = 0; index < text.length; ) {
    if (pattern[at] === '*') [star, resume] = [at++, index];
    else if (pattern[at] === '?' || pattern[at] === text[index]) [at, index] = [at + 1, index + 1];
    else if (star < 0) return false;
    else [at, index] = [star + 1, ++resume];
  }
  return /^\**$/.test(pattern.slice(at));
}

/** Whether a shell glob may match a file name. A bracket is taken to match any character. */
export function fitsGlob(glob: string, name: string): boolean {
  return (glob.startsWith('.') || !name.startsWith('.')) && fitsWildcard(glob.replace(/\[[^\]]{1,64}\]/g, '?'), name);
}

/** The real paths of the first files that an absolute path or glob names on this machine. */
export function filesAt(path: string): string[] {
  let found = ['/'];
  for (const segment of path.split('/')) {
    const namesIn = (folder: string): string[] =>
      hasGlob(segment) ? listing(folder).filter((name) => fitsGlob(segment, name)) : [segment];
    found = found.flatMap((folder) => namesIn(folder).map((name) => posix.join(folder, name))).slice(0, MAX_MATCHES);
  }
  return found.flatMap((file) => realPath(file) ?? []);
}

export function realPath(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

export function listing(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
