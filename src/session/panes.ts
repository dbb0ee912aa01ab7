import type { Conversation } from '../agent/conversation.js';
import type { Feature } from '../agent/feature.js';
import { oneLine } from '../agent/wording/request.js';
import { Failure, messageOf } from '../core/failure.js';
import type { CommandRecord, Place, Shell } from '../core/shell.js';
import type { Claim } from '../terminal/copilot-pane/claim.js';
import type { PaneSet } from '../terminal/pane/pane-set.js';
import { paneCommand } from './commands/panes.js';

/** What a session beside a tmux pane is opened with. */
export interface Panes {
  set: PaneSet;
  shell: Shell;
  feature: Feature;
}

/** Ctrl-C, a closed pipe and Ctrl-Z: the user knows why those ended. */
const SELF_EXPLAINED = [0, 130, 141, 146, 148];

/** `isAsked` says whether a question waits already, which makes a hint at the last command needless. */
export function followPanes(set: PaneSet, claim: Claim, isAsked: () => boolean): Panes {
  const shell = outlivingPane(set);
  const start: Feature['start'] = ({ conversation }) => {
    const closing = new AbortController();
    const report = (error: unknown): void => conversation.emit({ type: 'error', message: messageOf(error) });
    claim.lend = (returned) => conversation.lendPrompt(returned);
    set.onCommandEnd((record) => {
      hintAt(record, conversation);
      if (!SELF_EXPLAINED.includes(record.exitCode ?? 0)) conversation.showIntent('failure');
    });
    set.onClose(() => {
      report(`The pane ${set.target.id} has closed, so nothing can run. /panes picks another, and /quit leaves.`);
      void claim.targetClosed();
    });
    void shell.place().then((place) => {
      noteMissingHooks(place, conversation);
      if (isAsked()) return;
      conversation.models.ready(closing.signal).catch((error: unknown) => conversation.isBusy || report(error));
      void set.lastCommand().then((record) => record && !conversation.isBusy && hintAt(record, conversation), report);
    }, report);
    return {
      commands: [paneCommand(conversation, set, claim)],
      onEvent: ({ type }) => type === 'done' && measureModel(conversation, closing.signal),
      close: () => closing.abort(),
    };
  };
  return { set, shell, feature: { start } };
}

/** The panes as a shell that can still be asked where it is once it has closed, so that the conversation goes on. */
function outlivingPane(panes: PaneSet): Shell {
  let last: Place = { kind: 'hookless', program: 'sh', remote: false, identity: '' };
  return {
    async place() {
      try {
        last = await panes.place();
        return last;
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        return { ...last, kind: 'hookless', busy: 'its pane has closed', identity: 'closed' };
      }
    },
    facts: () => panes.facts(),
    replLaunch: () => panes.replLaunch(),
    withFarFiles: (place, signal, work) => panes.withFarFiles(place, signal, work),
    takeActivity: () => panes.takeActivity(),
    run: (command, options) => panes.run(command, options),
    insert: (command, place) => panes.insert(command, place),
  };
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
function measureModel(conversation: Conversation, signal: AbortSignal): void {
  const measuring = conversation.models.current?.measureMemory?.(signal);
  measuring?.then((memory) => conversation.announceStatus({ memory })).catch(() => {});
}
