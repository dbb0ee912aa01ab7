import { namesInFolder, realPath } from '../../system/names.js';
import { resolveLinks } from '../../system/paths.js';
import { isCredentialPath } from './credentials.js';
import type { StepBudget } from './step-budget.js';

const MAX_MATCHES = 500;
const MAX_PATH = 4096;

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
  return (
    (glob.startsWith('.') || !name.startsWith('.')) &&
    fitsWildcard(glob.includes('[') ? glob.replace(/\[[^\][]{1,64}\]/g, '?') : glob, name)
  );
}

/** The real paths of the files that an absolute path or glob names on this machine. Of very many, credentials are kept. */
export function filesAt(path: string, budget: StepBudget): string[] {
  if (path.length > MAX_PATH) return [];
  let found = [''];
  // Each piece is one segment with a glob, or a run of plain ones.
  for (const piece of path.split(/(?<=\/)([^/]*[*?[][^/]*)/)) {
    const matchesIn = (folder: string): string[] => {
      const names = budget.allows(1) ? namesInFolder(folder) : [];
      return names.filter((name) => fitsGlob(piece, name));
    };
    const all = found.flatMap((start) => (hasGlob(piece) ? matchesIn(start) : [piece]).map((end) => start + end));
    found = all.length > MAX_MATCHES ? [...all.filter(isCredentialPath), ...all].slice(0, MAX_MATCHES) : all;
  }
  return budget.allows(found.length / 4) ? found.flatMap((file) => realPath(file) ?? []) : [];
}

/** Where a path leads, whether or not anything is there yet. A loop of links leads nowhere, and stays as it is. */
export function kernelPath(path: string): string {
  try {
    return path.length > MAX_PATH ? path : resolveLinks(path);
  } catch {
    return path;
  }
}
