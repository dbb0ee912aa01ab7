import type { Environment, Place } from '../core/shell.js';
import { Workspace } from '../facts/workspace.js';
import { environmentOf } from './gate/locate.js';
import type { TurnScope } from './scope.js';

/** Undefined where the shell's files are not known, or the user has left the model no tool that reads them. */
export async function workspaceAt(
  { kind, remote, cwd }: Place,
  scope: TurnScope,
  environment?: Environment,
): Promise<Workspace | undefined> {
  if (remote || kind === 'repl' || !cwd || !scope.thread.offeredTools.find('read_file')) return undefined;
  return new Workspace(cwd, environment ?? (await environmentOf(scope)), scope.signal);
}
