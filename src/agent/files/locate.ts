import type { Stats } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { isCredentialPath } from '../../command/risk/credentials.js';
import { currentEnvironment } from '../../config/environment.js';
import { homeFolder } from '../../config/paths.js';
import { codeOf, Failure } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';
import { noSuchFile } from '../../files/missing.js';
import { fileFailure, type NamedFile } from '../../files/text-file.js';
import { resolveLinks } from '../../system/paths.js';
import { type CallScope, requireLocal } from '../capabilities/call-scope.js';

export type Whereabouts = Pick<CallScope, 'scope' | 'place'>;

export interface Located extends NamedFile {
  /** Absolute, with its links still in it where they do not change its meaning. It leads to `path`. */
  named: string;
  /** The shell's folder, with no link in it. */
  cwd: string;
  holdsCredentials: boolean;
}

/** What a path means in the user's shell. The file need not exist. */
export async function locate(name: string, { scope: { shell }, place }: Whereabouts): Promise<Located> {
  requireLocal(place);
  if (name.includes('\0')) throw new Failure('failed', 'A path cannot hold a NUL character.');
  const folder = (await shell.locate?.('.')) ?? place.cwd ?? process.cwd();
  const cwd = await realpath(folder).catch(() => folder);
  const inHome = /^(?:~|\$HOME)(?=\/|$)/.exec(name)?.[0];
  const home = inHome && homeFolder(await environmentOf(shell));
  const given = (await shell.locate?.(name)) ?? (inHome ? home + name.slice(inHome.length) : name);
  const path = withoutLinks(given, cwd, name);
  // `..` after a link leads elsewhere than it reads, and the name must find the same file again.
  const upwards = /^(?:.*\/)?\.\.(?=\/|$)/s.exec(given)?.[0];
  const named = upwards ? join(resolveLinks(upwards, cwd), given.slice(upwards.length)) : resolve(folder, given);
  return { name, path, named, cwd, holdsCredentials: [named, path].some(isCredentialPath) };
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
    throw isMissing ? await noSuchFile(file, file.cwd, signal) : fileFailure('read', file.name, error);
  });
}

export async function environmentOf(shell: CallScope['scope']['shell']): Promise<Environment> {
  return (await shell.facts())?.environment ?? currentEnvironment();
}
