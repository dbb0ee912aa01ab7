import { Failure } from '../core/failure.js';
import { isBefore } from '../core/version.js';
import type { Tmux } from './tmux.js';

/** Older ones lack a pane's own `synchronize-panes` and the flags of a control client. */
const OLDEST_TMUX = '3.2';

/** The running server's, which an upgrade leaves as it was. With no server, that of the one which would start. */
export async function tmuxVersion(tmux: Tmux): Promise<string> {
  try {
    return await tmux.run(['display-message', '-p', '#{version}']);
  } catch (error) {
    if (!isNoServer(error)) throw error;
    return (await tmux.run(['-V'])).replace(/^tmux /, '');
  }
}

export function isNoServer(error: unknown): boolean {
  return error instanceof Failure && /no server running|error connecting/.test(error.message);
}

export function assertSupported(version: string): void {
  if (!isOlder(version, OLDEST_TMUX)) return;
  throw new Failure('failed', `panemate needs tmux ${OLDEST_TMUX} or later, and this is ${version}.`, {
    cure: 'Install a newer one, and end any old server with `tmux kill-server`. `panemate ask` needs no tmux.',
  });
}

/** From 3.7 on, `paste-buffer` turns control bytes into visible text unless it gets -S, which older servers refuse. */
export function rawPasteFlags(version: string): string[] {
  return isOlder(version, '3.7') ? [] : ['-S'];
}

/** Before 3.3, `capture-pane -J` pads lines with spaces that nothing printed. */
export function padsCapture(version: string): boolean {
  return isOlder(version, '3.3');
}

/** A build that has no number, such as `master`, counts as new. */
function isOlder(version: string, other: string): boolean {
  return /\d/.test(version) && isBefore(version, other);
}
