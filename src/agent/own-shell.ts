import type { Shell } from '../core/shell.js';
import { SubprocessShell } from '../terminal/subprocess/subprocess-shell.js';
import type { TurnScope } from './scope.js';

/** A shell that starts with the folder and the exports of the user's, and leaves theirs alone. None for a remote one. */
export async function shellLike(
  { shell, environment = {} }: TurnScope,
  timeoutMs: number,
  echo?: (text: string) => void,
): Promise<Shell | undefined> {
  const { remote, cwd } = await shell.place();
  if (remote || !cwd) return undefined;
  const exports = (await shell.facts())?.environment ?? environment;
  return new SubprocessShell({ environment: exports, cwd, timeoutMs, echo });
}
