import { readlinkSync } from 'node:fs';
import { dirname, isAbsolute, relative } from 'node:path';

const MAX_LINKS = 40;

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? folder : `${folder}/`);
}

/** The path, then each folder above it. */
export function* selfAndAncestors(path: string): Generator<string> {
  for (let at = path; ; at = dirname(at)) {
    yield at;
    if (at === dirname(at)) return;
  }
}

/** Unlike `join`, it leaves `..` for the kernel to read. */
export function childOf(folder: string, name: string): string {
  return folder.endsWith('/') ? folder + name : `${folder}/${name}`;
}

export function shownPath(path: string, cwd: string): string {
  return isWithin(path, cwd) && path !== cwd ? relative(cwd, path) : path;
}

/** As `shownPath`, with `~` for the home folder. */
export function briefPath(path: string, cwd: string, home: string): string {
  const shown = shownPath(path, cwd);
  return shown === path && isWithin(path, home) && home !== '/' ? `~${path.slice(home.length)}` : shown;
}

/**
 * Where a path leads as the kernel reads it: `..` after a link leaves the link's target. Unlike `realpath`, it takes
 * paths that do not exist yet. Throws for a loop of links.
 */
export function resolveLinks(path: string, cwd = '/', followsLast = true): string {
  const pending = (isAbsolute(path) ? path : childOf(cwd, path)).split('/').reverse();
  let [at, links] = ['/', 0];
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === '' || name === '.') continue;
    const next = name === '..' ? dirname(at) : childOf(at, name);
    const target = pending.length > 0 || followsLast ? linkTarget(next) : undefined;
    if (target === undefined) at = next;
    else if (++links > MAX_LINKS) throw Object.assign(new Error(`${path} is a loop of links`), { code: 'ELOOP' });
    else {
      if (isAbsolute(target)) at = '/';
      pending.push(...target.split('/').reverse());
    }
  }
  return at;
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}
