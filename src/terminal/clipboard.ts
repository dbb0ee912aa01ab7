import { Failure } from '../core/failure.js';
import type { Environment } from '../core/shell.js';
import { runProgram } from '../system/run.js';
import { Tmux } from './tmux.js';

interface Copier {
  program: string;
  args: string[];
  /** The variable that names its display. */
  needs?: string;
}

const COPIERS: Copier[] = [
  { program: 'pbcopy', args: [] },
  { program: 'wl-copy', args: [], needs: 'WAYLAND_DISPLAY' },
  { program: 'xclip', args: ['-selection', 'clipboard'], needs: 'DISPLAY' },
  { program: 'xsel', args: ['--clipboard', '--input'], needs: 'DISPLAY' },
];

/** A display that was forwarded over a lost connection never answers. */
const COPIER_TIMEOUT_MS = 2000;

/** Copies to tmux's buffer and the system clipboard. Resolves to those that took it, in words. */
export async function copyText(text: string, environment: Environment): Promise<string> {
  const [inBuffer, inClipboard] = await Promise.all([toBuffer(text, environment), toClipboard(text, environment)]);
  const places = [...(inBuffer ? ['the tmux buffer'] : []), ...(inClipboard ? ['the clipboard'] : [])];
  if (places.length > 0) return places.join(' and ');
  throw new Failure('failed', 'There is nowhere to copy to. Run in tmux, or install wl-copy, xclip or xsel.');
}

async function toBuffer(text: string, environment: Environment): Promise<boolean> {
  if (!environment.TMUX) return false;
  return new Tmux(environment).run(['load-buffer', '-'], text).then(
    () => true,
    () => false,
  );
}

async function toClipboard(text: string, environment: Environment): Promise<boolean> {
  for (const copier of COPIERS) {
    if ((!copier.needs || environment[copier.needs]) && (await feed(copier, text, environment))) return true;
  }
  return false;
}

async function feed({ program, args }: Copier, input: string, environment: Environment): Promise<boolean> {
  const run = { environment, input, timeoutMs: COPIER_TIMEOUT_MS };
  // These leave a process behind to serve the text. It must hold no pipe of ours, and outlive the pane.
  return (
    (await runProgram(program, args, { ...run, stdio: ['pipe', 'ignore', 'ignore'], detached: true })).status === 0
  );
}
