import type { Conversation } from '../../agent/conversation.js';
import { oneLine } from '../../agent/wording/request.js';
import { adoptEnvironment, currentEnvironment, extendPath } from '../../config/environment.js';
import { loadSettings } from '../../config/settings.js';
import { Failure, messageOf } from '../../core/failure.js';
import type { CommandRecord, Place } from '../../core/shell.js';
import { completePath } from '../../features/files/commands.js';
import { Watcher } from '../../features/watch/watcher.js';
import { describeResumed } from '../../session/commands/resume.js';
import { loadExtensions } from '../../session/extensions/extensions.js';
import { slashCommands } from '../../session/features.js';
import { buildConversation, resumeIfAsked } from '../../session/open.js';
import { outlivingPane } from '../../session/outliving-pane.js';
import { pathAdditions } from '../../setup/programs/program-path.js';
import { copyText } from '../../terminal/clipboard.js';
import { type Claim, claimTarget } from '../../terminal/copilot-pane/claim.js';
import { PaneSet } from '../../terminal/pane/pane-set.js';
import { Tmux } from '../../terminal/tmux.js';
import { runPane } from '../../ui/pane/run-pane.js';
import { EXIT } from '../exit-status.js';
import type { ConversationFlags } from '../flags.js';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
/** Ctrl-C, a closed pipe and Ctrl-Z: the user knows why those ended. */
const SELF_EXPLAINED = [0, 130, 141, 146, 148];

/** The questions that `ai` and `panemate open` hand over, which may come before there is a conversation. */
interface Questions {
  waiting: string[];
  conversation?: Conversation;
}

export async function drive(target: string, flags: ConversationFlags): Promise<number> {
  const leaving = new AbortController();
  for (const name of STOP_SIGNALS) process.on(name, () => leaving.abort());
  const questions: Questions = { waiting: [] };
  // A copy, since the shell's exports must not change which tmux is meant.
  const tmux = new Tmux({ ...currentEnvironment() });
  const claim = await claimTarget(
    tmux,
    target,
    (text) => questions.conversation?.send(text) ?? questions.waiting.push(text),
  );
  try {
    if (!process.stdin.isTTY || !process.stdout.isTTY) {
      throw new Failure('failed', '`panemate drive` needs a terminal. In a script, use `panemate ask`.');
    }
    const panes = await PaneSet.attach(tmux, target);
    try {
      adoptEnvironment(claim.environment ?? (await panes.environment()) ?? {});
      extendPath(pathAdditions(currentEnvironment()));
      await converse({ panes, claim, questions, flags, signal: leaving.signal });
    } finally {
      await panes.detach();
    }
  } finally {
    await claim.release();
  }
  return EXIT.done;
}

interface Driver {
  panes: PaneSet;
  claim: Claim;
  questions: Questions;
  flags: ConversationFlags;
  signal: AbortSignal;
}

async function converse({ panes, claim, questions, flags, signal }: Driver): Promise<void> {
  const environment = currentEnvironment();
  const settings = loadSettings(environment);
  const shell = outlivingPane(panes);
  const extensions = await loadExtensions({ environment, settings, cwd: process.cwd() }, flags);
  const conversation = buildConversation(flags, { environment, settings, shell, target: () => panes.target.id });
  const watcher = new Watcher(conversation);
  const session = { conversation, shell, settings, environment, extensions };
  const shown = runPane({
    copilot: conversation,
    commands: slashCommands(session, { panes, claim, watcher }),
    environment,
    signal,
    theme: settings.theme,
    bareLetters: settings.bare_letters,
    completePath: (prefix) => completePath(prefix, session),
    copy: (text) => copyText(text, environment),
  });
  const report = (error: unknown): void => conversation.emit({ type: 'error', message: messageOf(error) });

  extensions.attach(conversation);
  followPanes(conversation, watcher, panes, claim);
  followModel(conversation, signal);
  try {
    if (resumeIfAsked(conversation, flags))
      conversation.emit({ type: 'notice', message: describeResumed(conversation) });
  } catch (error) {
    report(error);
  }
  void shell.place().then((place) => noteMissingHooks(place, conversation), report);
  questions.conversation = conversation;
  for (const question of questions.waiting) void conversation.send(question);
  if (questions.waiting.length === 0) {
    conversation.models.ready(signal).catch((error: unknown) => conversation.isBusy || report(error));
    void panes.lastCommand().then((record) => record && !conversation.isBusy && hintAt(record, conversation), report);
  }

  await shown;
  watcher.stop();
  await conversation.close();
  await extensions.close();
}

function followPanes(conversation: Conversation, watcher: Watcher, panes: PaneSet, claim: Claim): void {
  panes.onOutput(() => watcher.noteActivity());
  panes.onCommandEnd((record) => {
    hintAt(record, conversation);
    watcher.noteActivity(true);
  });
  panes.onClose(() => {
    const message = `The pane ${panes.target.id} has closed, so nothing can run. /panes picks another, and /quit leaves.`;
    conversation.emit({ type: 'error', message });
    void claim.targetClosed();
  });
}

function noteMissingHooks({ kind, remote, program }: Place, conversation: Conversation): void {
  if (kind !== 'hookless' || remote) return;
  const cure = '`panemate setup` adds them to zsh, fish, and bash 4.4 or later.';
  const message = `This ${program} has no hooks, so the copilot reads its screen and every command asks. ${cure}`;
  conversation.emit({ type: 'notice', message });
}

function hintAt({ command, exitCode = 0 }: CommandRecord, conversation: Conversation): void {
  const hint = { text: `\`${oneLine(command, 30)}\` failed with exit code ${exitCode}`, request: 'Why did that fail?' };
  conversation.emit({ type: 'hint', ...(SELF_EXPLAINED.includes(exitCode) ? {} : hint) });
}

/** After a turn the model is surely loaded, so that is when its memory is looked up. */
function followModel(conversation: Conversation, signal: AbortSignal): void {
  conversation.subscribe(({ type }) => {
    if (type !== 'done') return;
    const measuring = conversation.models.current?.measureMemory?.(signal);
    measuring?.then((memory) => conversation.announceStatus({ memory })).catch(() => {});
  });
}
