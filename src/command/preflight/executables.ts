import { delimiter, resolve } from 'node:path';
import type { ShellFacts } from '../../core/shell.js';
import { isExecutable } from '../../system/programs.js';
import type { Word } from '../syntax/command.js';

/** Where sudo looks, whatever the user's PATH says. */
export const SYSTEM_FOLDERS = [
  '/usr/local/sbin',
  '/usr/local/bin',
  '/usr/sbin',
  '/usr/bin',
  '/sbin',
  '/bin',
  '/snap/bin',
];

export function pathFolders({ environment, cwd }: ShellFacts): string[] {
  const folders = environment.PATH?.split(delimiter) ?? SYSTEM_FOLDERS;
  return folders.map((folder) =>
    resolve(
      cwd,
      folder.replace(/^~(?=\/)/, () => environment.HOME ?? '~'),
    ),
  );
}

export function findExecutable(name: string, folders: string[]): string | undefined {
  return folders.map((folder) => resolve(folder, name)).find(isExecutable);
}

/** The word with a leading `~` filled in. Undefined when it holds anything else to expand. */
export function literalPath(word: Word, { environment }: ShellFacts): string | undefined {
  const pieces = word.parts.map((part) => {
    if (part.kind === 'text') return part.text;
    return part.kind === 'tilde' && !part.user ? environment.HOME : undefined;
  });
  return pieces.includes(undefined) ? undefined : pieces.join('');
}
