import type { Stats } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { type Hidden, type ReadExtent, Visibility } from '../../command/risk/visibility.js';
import { homeFolder } from '../../config/paths.js';
import { codeOf, Failure } from '../../core/failure.js';
import type { Environment, Place } from '../../core/shell.js';
import { noSuchFile } from '../../files/missing.js';
import { fileFailure, type NamedFile } from '../../files/text-file.js';
import { isWithin, resolveLinks } from '../../system/paths.js';
import type { CallScope } from '../scope.js';

export type FileContext = Pick<CallScope, 'scope' | 'place'>;

export interface Located extends NamedFile {
  /** Absolute, with its links still in it where they do not change its meaning. It leads to `path`. */
  named: string;
  /** The shell's folder, with no link in it. */
  cwd: string;
  /** Why the model may not see the file's text unasked. No error may quote it then. */
  hidden: Hidden | undefined;
  visibility: Visibility;
}

/** What a path means in the user's shell. The file need not exist. */
export async function locate(name: string, { scope, place }: FileContext): Promise<Located> {
  requireLocal(place);
  const { shell } = scope;
  const environment = await environmentOf(scope);
  if (name.includes('\0')) throw new Failure('failed', 'A path cannot hold a NUL character.');
  const folder = (await shell.locate?.('.')) ?? place.cwd ?? process.cwd();
  const cwd = await realpath(folder).catch(() => folder);
  const inHome = /^(?:~|\$HOME)(?=\/|$)/.exec(name)?.[0];
  const home = inHome && homeFolder(environment);
  const given = (await shell.locate?.(name)) ?? (inHome ? home + name.slice(inHome.length) : name);
  const path = withoutLinks(given, cwd, name);
  // `..` after a link leads elsewhere than it reads, and the name must find the same file again.
  const upwards = /^(?:.*\/)?\.\.(?=\/|$)/s.exec(given)?.[0];
  const named = upwards ? join(resolveLinks(upwards, cwd), given.slice(upwards.length)) : resolve(folder, given);
  const file = { name, path, named, cwd, visibility: new Visibility(cwd, environment) };
  return { ...file, hidden: whyHidden(file, 'file', scope.thread.shown) };
}

/** The rule, less what the user has shown the model in this conversation. Private files ask every time. */
export function whyHidden(
  { path, named, visibility }: Omit<Located, 'hidden'>,
  reach: ReadExtent,
  shown: ReadonlySet<string>,
): Hidden | undefined {
  const hidden = visibility.whyHidden(named, reach);
  return hidden === 'outside' && [...shown].some((top) => isWithin(path, top)) ? undefined : hidden;
}

/** It names what may have been meant, among the files that the model may see. */
export async function missingFile(file: Located, signal: AbortSignal): Promise<Failure> {
  return noSuchFile(file, file.cwd, signal, (folder) => !file.visibility.whyHidden(folder, 'names'));
}

export function withoutLinks(path: string, cwd: string, name = path): string {
  try {
    return resolveLinks(path, cwd);
  } catch (error) {
    throw fileFailure('reach', name, error);
  }
}

export async function requireExisting(file: Located, signal: AbortSignal): Promise<Stats> {
  return stat(file.path).catch(async (error: unknown) => {
    const isMissing = codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';
    throw isMissing ? await missingFile(file, signal) : fileFailure('read', file.name, error);
  });
}

export async function environmentOf({ shell, environment = {} }: CallScope['scope']): Promise<Environment> {
  return (await shell.facts())?.environment ?? environment;
}

export function requireLocal({ remote }: Place): void {
  if (!remote) return;
  throw new Failure(
    'failed',
    "The shell is on another machine or account, so this machine's files are off. Use run_command.",
  );
}
