import { join } from 'node:path';
import { currentEnvironment } from '../../config/environment.js';
import { configFolder, dataFolder, stateFolder } from '../../config/paths.js';
import type { Environment } from '../../core/shell.js';
import { isWithin } from '../../system/paths.js';
import { kernelPath } from './glob.js';

/** `state` is all that panemate records of the user, and `copies` is undo's part of it. */
export type OwnKind = 'copies' | 'state' | 'settings' | 'programs';

/** These hold wherever the home is, so also on another host. */
const USUAL: [OwnKind, RegExp][] = [
  ['copies', /\/\.local\/state\/panemate\/undo(\/|$)/],
  ['state', /\/\.local\/state\/panemate(\/|$)/],
  // The hooks' records of the user's commands.
  ['state', new RegExp(`/panemate-${process.geteuid?.()}(/|$)`)],
  ['settings', /\/\.config\/panemate(\/|$)/],
  ['programs', /\/\.local\/share\/panemate(\/|$)/],
];

/** Tells which of panemate's own folders an absolute path is in. With no `environment` no file is looked at. */
export function ownFiles(environment?: Environment): (path: string) => OwnKind | undefined {
  // A shell can have other XDG folders than the panemate beside it.
  const folders = (environment ? [environment, currentEnvironment()] : []).flatMap(foldersOf);
  return (path) => {
    // The usual file system of macOS ignores case.
    const lower = path.toLowerCase();
    return (USUAL.find(([, end]) => end.test(lower)) ?? folders.find(([, folder]) => isWithin(lower, folder)))?.[0];
  };
}

function foldersOf(environment: Environment): [OwnKind, string][] {
  const named: [OwnKind, string][] = [
    ['copies', join(stateFolder(environment), 'undo')],
    ['state', stateFolder(environment)],
    ['settings', configFolder(environment)],
    ['programs', dataFolder(environment)],
  ];
  return named.flatMap(([kind, folder]) =>
    [folder, kernelPath(folder)].map((path): [OwnKind, string] => [kind, path.toLowerCase()]),
  );
}
