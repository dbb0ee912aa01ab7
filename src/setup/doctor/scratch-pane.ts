import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { RunOutcome } from '../../core/shell.js';
import { shortId } from '../../core/short-id.js';
import { asArguments } from '../../terminal/copilot-pane/commands.js';
import { attachPane } from '../../terminal/pane/pane-shell.js';
import { Tmux } from '../../terminal/tmux.js';
import { isNoServer } from '../../terminal/tmux-version.js';
import { type CheckResult, failed, ok } from './check.js';

const BARE_SHELL = ['/usr/bin/env', '-i', 'PATH=/usr/bin:/bin', 'PS1=$ ', 'HISTFILE=/dev/null', '/bin/sh', '-i'];
const COMMAND = 'echo $((6 * 7))';
const PATIENCE_MS = 10_000;

/** Runs a command as an approved one runs, control bytes included, in a session that nobody is attached to. */
export async function tryCommand(tmux: Tmux): Promise<CheckResult> {
  const outcome = (await tmux.run(['list-sessions']).then(() => false, isNoServer))
    ? await onOwnServer(tmux)
    : await inNewSession(tmux);
  if (outcome.state === 'finished' && outcome.output.trim() === '42') return ok('one ran in a scratch pane');
  return failed(
    `none runs in a scratch pane: ${'reason' in outcome ? outcome.reason : `it printed "${outcome.output.trim()}"`}`,
    'Try another version of tmux, or one with no config. `panemate ask` needs no tmux.',
  );
}

/** The user's own would read their config, whose plug-ins may restore or save sessions. */
async function onOwnServer({ environment }: Tmux): Promise<RunOutcome> {
  // A socket's path must be short.
  const folder = mkdtempSync('/tmp/panemate-doctor-');
  try {
    return await inNewSession(new Tmux({ ...environment, TMUX: `${join(folder, 'socket')},0,0` }));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function inNewSession(tmux: Tmux): Promise<RunOutcome> {
  const name = `panemate-doctor-${shortId()}`;
  const session = `=${name}:`;
  const close = (): Promise<unknown> => tmux.run(['kill-session', '-t', session]).catch(() => {});
  const leave = (): void => void close().then(() => process.kill(process.pid, 'SIGINT'));
  process.once('SIGINT', leave);
  try {
    const open = asArguments([
      ['new-session', '-dE', '-s', name, '-c', '/', ...BARE_SHELL],
      ['set-option', '-t', session, 'destroy-unattached', 'off'],
    ]);
    await tmux.run(['-f', '/dev/null', ...open]);
    return await runIn(tmux, session);
  } finally {
    process.off('SIGINT', leave);
    await close();
  }
}

async function runIn(tmux: Tmux, pane: string): Promise<RunOutcome> {
  const shell = await attachPane(tmux, pane);
  const signal = AbortSignal.timeout(PATIENCE_MS);
  try {
    let place = await shell.place();
    while (place.busy && !signal.aborted) place = await shell.place();
    return await shell.run(COMMAND, { place, signal, interrupt: new AbortController().signal, onWait: () => {} });
  } finally {
    await shell.detach();
  }
}
