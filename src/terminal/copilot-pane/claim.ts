import { fstatSync, statSync } from 'node:fs';
import type { Socket } from 'node:net';
import { isatty } from 'node:tty';
import { Failure } from '../../core/failure.js';
import type { Loan } from '../../core/model.js';
import type { Environment } from '../../core/shell.js';
import type { Tmux } from '../tmux.js';
import { runTogether, setMark, unsetMarkIf } from './commands.js';
import { isListening, type Letter, openMailbox, readLetter, removeMailbox, visit } from './mailbox.js';
import { listPanes, type PaneInfo, survey } from './panes.js';

export interface Claim {
  /** The opener's. Absent when the tmux key opened the copilot, or the driver was started by hand. */
  environment?: Environment;
  /** Throws a `Failure`, and keeps the old target, if the new one is absent or has a driver. */
  retarget(paneId: string): Promise<void>;
  /** Call when the target has ended. Nobody could reach a hidden copilot any more, so that hangs up this process. */
  targetClosed(): Promise<void>;
  release(): Promise<void>;
  /** Set it to answer `cmd` and `fix` in this window. `returned` is aborted when the one that asked has ended. */
  lend?(returned: AbortSignal): Promise<Loan | undefined>;
}

interface Hold {
  target: PaneInfo;
  /** The pane that this process runs in, if it is on the target's server. */
  own?: PaneInfo;
}

/**
 * Makes this process the one driver of a pane. `onQuestion` gets the opener's question and each later one, and may be
 * called before the promise resolves.
 */
export async function claimTarget(tmux: Tmux, target: string, onQuestion: (text: string) => void): Promise<Claim> {
  const receive = ({ question }: Letter): void => {
    if (question) onQuestion(question);
  };
  let claim: Claim | undefined;
  const lendTo = async (socket: Socket): Promise<void> => {
    const returned = new AbortController();
    socket.setTimeout(0).once('close', () => returned.abort());
    const loan = await claim?.lend?.(returned.signal).catch(() => undefined);
    socket.write(`${loan ? JSON.stringify(loan) : ''}\n`);
  };
  const mailbox = await openMailbox((socket) => void readLetter(socket, () => lendTo(socket)).then(receive));
  let hold = await takeHold(tmux, target, mailbox.address).catch((error: unknown) => {
    mailbox.close();
    throw error;
  });
  const opener = await visit(hold.own?.opener ?? '');
  const letter = opener ? await readLetter(opener) : {};
  receive(letter);

  // The pane or the whole server may be gone, and the mark with it.
  const letGo = (pane: PaneInfo): Promise<unknown> =>
    tmux.run(unsetMarkIf(pane.id, 'driver', mailbox.address)).catch(() => {});

  claim = {
    environment: letter.environment,
    async retarget(paneId) {
      const earlier = hold.target;
      hold = await takeHold(tmux, paneId, mailbox.address);
      if (earlier.id !== hold.target.id) await letGo(earlier);
    },
    async targetClosed() {
      const panes = await listPanes(tmux).catch(() => []);
      const hidden = panes.find(({ id, state }) => id === hold.own?.id && state === 'hidden');
      if (!hidden) return;
      mailbox.close();
      await tmux.run(['kill-pane', '-t', hidden.id]).catch(() => {});
    },
    async release() {
      mailbox.close();
      await letGo(hold.target);
      if (hold.own?.state === '') await tmux.run(setMark(hold.own.id, 'target', undefined)).catch(() => {});
    },
  };
  return claim;
}

async function takeHold(tmux: Tmux, name: string, address: string): Promise<Hold> {
  let { pane: target, panes } = await survey(tmux, name);
  const own = panes.find(isOwnTerminal);
  if (own?.id === target.id || target.state !== '') {
    throw new Failure('usage', `Pane ${target.id} holds the copilot itself. Name the pane of a shell.`);
  }
  while (target.driver !== address) {
    const stale = target.driver;
    if (await isListening(stale)) {
      throw new Failure('failed', `Pane ${target.id} already has a copilot. Use that one, or /quit it first.`);
    }
    if (stale) removeMailbox(stale);
    // Of two drivers that race here, tmux lets only the first set the option.
    ({ pane: target, panes } = await survey(tmux, target.id, [
      ...(stale ? [unsetMarkIf(target.id, 'driver', stale)] : []),
      ['set-option', '-poq', '-t', target.id, '@panemate_driver', address],
    ]));
  }
  const leftBehind = panes.filter((pane) => pane.target === target.id && pane.state === '');
  const marks = [
    ...leftBehind.map((pane) => setMark(pane.id, 'target', undefined)),
    ...(own && (own.state === '' || own.target !== target.id) ? [setMark(own.id, 'target', target.id)] : []),
  ];
  if (marks.length > 0) await runTogether(tmux, marks);
  return { target, own };
}

/** TMUX_PANE would not do: a terminal that was started from a pane inherits it. */
function isOwnTerminal(pane: PaneInfo): boolean {
  return pane.dead !== '1' && isatty(0) && statSync(pane.tty, { throwIfNoEntry: false })?.rdev === fstatSync(0).rdev;
}
