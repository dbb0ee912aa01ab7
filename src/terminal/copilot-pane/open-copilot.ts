import { setTimeout as pause } from 'node:timers/promises';
import { Failure, messageOf } from '../../core/failure.js';
import type { Tmux } from '../tmux.js';
import { type Command, runTogether } from './commands.js';
import { withPanesLocked } from './lock.js';
import { isListening, type Letter, openMailbox, sendLetter, visit } from './mailbox.js';
import { close, focus, hide, type Launch, restart, show, start } from './moves.js';
import { listPanes, type PaneInfo, type PaneLayout } from './panes.js';

export interface OpenRequest extends Letter {
  /** Any name that tmux knows for a pane. */
  pane?: string;
  /** Hide the copilot if `pane` is its own. */
  toggle?: boolean;
  driverCommand(target: string): string[];
  driverFlags: readonly string[];
}

interface Plan {
  commands: Command[];
  target: string;
  startsDriver?: boolean;
}

const START_PATIENCE_MS = 30_000;
const START_CHECK_MS = 100;

/** Opens, shows, focuses or hides a pane's copilot, and returns once its driver has the request's letter. */
export async function openCopilot(tmux: Tmux, request: OpenRequest): Promise<void> {
  const { environment, question } = request;
  const collected = new AbortController();
  const mailbox =
    environment || question
      ? await openMailbox((socket) => void sendLetter(socket, { environment, question }).then(() => collected.abort()))
      : undefined;
  try {
    const { target, startsDriver } = await withPanesLocked(tmux, request.pane, async (found) => {
      const chosen = await plan(found, request, mailbox?.address);
      if (chosen.commands.length > 0) await runTogether(tmux, chosen.commands).catch(explainSplit);
      return chosen;
    });
    if (startsDriver && mailbox) await awaitCollection(tmux, target, collected.signal);
    else if (question) await deliver(tmux, target, question);
  } finally {
    mailbox?.close();
  }
}

async function plan({ pane, folder, panes }: PaneLayout, request: OpenRequest, opener?: string): Promise<Plan> {
  const served = panes.find(({ id }) => id === pane.target);
  // A driver that was started by hand, and killed, leaves its mark on what is now an ordinary pane.
  const inCopilot = pane.state !== '' || (await isListening(served?.driver ?? ''));
  if (inCopilot && request.toggle && pane.state !== 'hidden') {
    return { target: pane.target, commands: leave(pane, served, panes) };
  }
  const target = inCopilot ? served : pane;
  if (!target) throw targetClosed();

  const hasDriver = await isListening(target.driver);
  const copilots = panes.filter((candidate) => candidate.target === target.id);
  const copilot = copilots.find(({ state }) => (state === '' ? hasDriver : state !== 'failed'));
  const flags = Buffer.from(request.driverFlags.join('\0')).toString('hex');
  // A question must not go to another model, or under another mode, than the one that was named.
  if ((copilot || hasDriver) && flags && flags !== copilot?.flags) {
    throw new Failure(
      'failed',
      `Pane ${target.id} already has a copilot, which was not started with ${request.driverFlags.join(' ')}. ` +
        'Leave that out, or /quit the copilot first.',
    );
  }
  if (copilot) {
    const isAway = copilot.state !== '' && copilot.window !== target.window;
    return { target: target.id, commands: isAway ? show(copilot, target, panes) : focus(copilot, panes) };
  }
  if (hasDriver && request.question) return { target: target.id, commands: [] };
  if (hasDriver) {
    throw new Failure(
      'failed',
      `The copilot for pane ${target.id} runs in another terminal. Use it, or /quit it there.`,
    );
  }

  const launch: Launch = {
    driver: [...request.driverCommand(target.id), ...request.driverFlags],
    flags,
    folder,
    opener,
  };
  const failed = copilots.find(({ state }) => state === 'failed');
  const commands = failed ? restart(failed, panes, launch) : start(target, panes, launch);
  return { target: target.id, commands, startsDriver: true };
}

function leave(copilot: PaneInfo, target: PaneInfo | undefined, panes: readonly PaneInfo[]): Command[] {
  if (copilot.state === 'failed') return close(copilot, panes);
  if (!target) throw targetClosed();
  // A pane of the user's own stays where they put it.
  return copilot.state === '' ? focus(target, panes) : hide(copilot, target, panes);
}

async function awaitCollection(tmux: Tmux, target: string, collected: AbortSignal): Promise<void> {
  const deadline = Date.now() + START_PATIENCE_MS;
  for (;;) {
    await pause(START_CHECK_MS, undefined, { signal: collected }).catch(() => {});
    if (collected.aborted) return;
    const panes = await listPanes(tmux);
    if (!collected.aborted) assertStarting(panes, target, deadline);
  }
}

/** The driver may still be starting, for another opener. */
async function deliver(tmux: Tmux, target: string, question: string): Promise<void> {
  const deadline = Date.now() + START_PATIENCE_MS;
  for (;;) {
    const panes = await listPanes(tmux);
    const socket = await visit(panes.find(({ id }) => id === target)?.driver ?? '');
    if (socket) {
      if (await sendLetter(socket, { question })) return;
      throw notAnswering();
    }
    assertStarting(panes, target, deadline);
    await pause(START_CHECK_MS);
  }
}

function assertStarting(panes: readonly PaneInfo[], target: string, deadline: number): void {
  const state = panes.find((pane) => pane.target === target && pane.state !== '')?.state;
  if (state === 'failed') throw new Failure('failed', 'The copilot could not start. Its pane says why.');
  if (!state) throw new Failure('failed', 'The copilot closed before it had started. Open it again.');
  if (Date.now() > deadline) throw notAnswering();
}

function explainSplit(error: unknown): never {
  if (!messageOf(error).includes("can't split a floating pane")) throw error;
  throw new Failure(
    'failed',
    'This tmux cannot split a floating pane. Open the copilot from a tiled one, or use `panemate ask`.',
  );
}

function notAnswering(): Failure {
  return new Failure('failed', 'The copilot does not answer. Close its pane and open it again.');
}

function targetClosed(): Failure {
  return new Failure(
    'failed',
    "This copilot's target pane has closed. Choose another with /panes, or leave with /quit.",
  );
}
