import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import type { ShellFacts } from '../../core/shell.js';
import { git } from '../../system/git.js';
import { realPath } from '../../system/names.js';
import { namesIn } from '../syntax/flags.js';
import type { Call } from './call.js';

export const BUILD_FOLDERS = new Set(
  namesIn(`node_modules target dist build _build out obj coverage htmlcov __pycache__ .pytest_cache .mypy_cache
    .ruff_cache .tox .venv venv .next .nuxt .svelte-kit .turbo .parcel-cache .gradle .cache`),
);
const GIT_TIME_LIMIT_MS = 2000;

/** Whether an `rm` takes nothing but folders that a build makes again, and that git ignores. */
export async function deletesOnlyBuildFolders({ program, args, site, command }: Call): Promise<boolean> {
  const { facts, folders } = site;
  if (program !== 'rm' || !facts || command.context.fedBy || command.context.elsewhere) return false;
  const targets = args.operands.map((word) => {
    const isWritten = command.args.some(({ text }) => text === word.text);
    const isPlain = word.value !== undefined || word.parts.slice(0, -1).every((part) => part.kind === 'text');
    return isWritten && isPlain && !word.text.includes('..') ? word.text.replace(/\/\*?$/, '') : '';
  });
  if (targets.length === 0 || !targets.every((target) => BUILD_FOLDERS.has(posix.basename(target)))) return false;
  const [likeliest, ...others] = folders.map((folder) => realPath(folder));
  if (!likeliest) return false;
  const paths = targets.flatMap((target) => [
    posix.resolve(likeliest, target),
    ...others.flatMap((folder) => (folder ? posix.resolve(folder, target) : [])).filter((path) => existsSync(path)),
  ]);
  for (const path of new Set(paths)) if (!(await isIgnoredFolder(path, facts))) return false;
  return true;
}

async function isIgnoredFolder(path: string, { cwd, environment }: ShellFacts): Promise<boolean> {
  const isLinked = (realPath(path) ?? path) !== path;
  if (isLinked || existsSync(posix.join(path, '.git'))) return false;
  const call = { folder: posix.dirname(path), cwd, environment, deadline: performance.now() + GIT_TIME_LIMIT_MS };
  const name = `${posix.basename(path)}/`;
  const [ignored, tracked] = await Promise.all([
    git(call, 'check-ignore', '--', name),
    git(call, 'ls-files', '--', name),
  ]).catch(() => []);
  return ignored !== undefined && tracked === '';
}
