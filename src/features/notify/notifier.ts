import type { FeatureContext } from '../../agent/feature.js';
import { oneLine } from '../../agent/wording/request.js';
import { homeFolder } from '../../config/paths.js';
import type { Card } from '../../core/approval.js';
import type { CopilotEvent, TaskOutline } from '../../core/events.js';
import { printable } from '../../privacy/control-characters.js';
import { runProgram } from '../../system/run.js';
import { LONG_COMMAND_MS } from '../../terminal/pane/run/supervise.js';
import { alertInTmux, isInSight } from '../../terminal/tmux-alert.js';

/** The user may look away after a card has opened. The looks then end, so that a card left overnight costs nothing. */
const LOOK_AGAIN_MS = [5000, 10_000, 15_000, 30_000, 60_000, 180_000];
const COMMAND_TIMEOUT_MS = 30_000;

interface News {
  /** Fixed words, and so safe in any tmux format. */
  headline: string;
  detail: string;
}

/** Tells a user who is looking elsewhere that something waits for them, or has ended. */
export class Notifier {
  private readonly context: FeatureContext;
  /** What waits for the user and has not been told, with the timer of the next look. */
  private readonly waiting = new Map<string, NodeJS.Timeout | undefined>();
  private request = { text: '', since: 0 };
  private hasFailed = false;

  constructor(context: FeatureContext) {
    this.context = context;
  }

  note(event: CopilotEvent): void {
    switch (event.type) {
      case 'request':
        this.request = { text: event.text, since: performance.now() };
        break;
      case 'proposal':
        if (event.card.choices.length > 0 && !event.card.task)
          this.watch(event.card.id, { headline: 'a card waits', detail: subjectOf(event.card) });
        break;
      case 'answer':
        if (event.choice === 'decline') this.request.since = performance.now();
        this.drop(event.id);
        break;
      case 'waiting':
      case 'tool_result':
        if (event.type === 'waiting' && (event.wait === 'password' || event.wait === 'question'))
          this.watch(event.callId, { headline: 'a command waits for your answer', detail: this.request.text });
        else this.drop(event.callId);
        break;
      case 'task':
        this.noteTask(event.task);
        break;
      case 'done':
        if (event.reason !== 'interrupted' && performance.now() - this.request.since >= LONG_COMMAND_MS) {
          const headline = event.reason === 'error' ? 'a request has failed' : 'a request is done';
          void this.tellIfUnseen({ headline, detail: this.request.text });
        }
    }
  }

  close(): void {
    for (const key of this.waiting.keys()) this.drop(key);
  }

  private noteTask({ id, state, text: detail }: TaskOutline): void {
    this.drop(`task ${id}`);
    if (state === 'waiting') this.watch(`task ${id}`, { headline: `task ${id} waits at a card`, detail });
    if (state === 'done' || state === 'failed')
      void this.tellIfUnseen({ headline: `task ${id} ${state === 'done' ? 'is done' : 'has failed'}`, detail });
  }

  private watch(key: string, news: News): void {
    const look = async (round: number): Promise<void> => {
      // With no pane there is no telling who looks, so a card counts as unseen once it has waited a while.
      const isSeen = this.context.panes ? await isInSight(this.context.panes) : round < 2;
      if (!this.waiting.has(key)) return;
      const pause = isSeen ? LOOK_AGAIN_MS[round] : undefined;
      this.drop(key);
      if (pause) this.waiting.set(key, setTimeout(look, pause, round + 1).unref());
      if (!isSeen) await this.tell(news);
    };
    this.drop(key);
    this.waiting.set(key, undefined);
    void look(0);
  }

  private drop(key: string): void {
    clearTimeout(this.waiting.get(key));
    this.waiting.delete(key);
  }

  private async tellIfUnseen(news: News): Promise<void> {
    const { panes } = this.context;
    if (!panes || !(await isInSight(panes))) await this.tell(news);
  }

  private async tell({ headline, detail }: News): Promise<void> {
    const { panes, conversation } = this.context;
    // The command may well pass it on to another machine.
    const subject = oneLine(printable(conversation.vault.redact(detail).text), 200);
    await Promise.all([panes && alertInTmux(headline, panes), this.runCommand(`panemate: ${headline}: ${subject}`)]);
  }

  private async runCommand(message: string): Promise<void> {
    const { conversation, settings, environment } = this.context;
    conversation.refreshSettings();
    if (!settings.notify_command) return;
    const { status, fault, stderr } = await runProgram('/bin/sh', ['-c', settings.notify_command], {
      environment: { ...environment, PANEMATE_MESSAGE: message },
      cwd: homeFolder(environment),
      timeoutMs: COMMAND_TIMEOUT_MS,
    });
    if (status !== 0 && !this.hasFailed) {
      const cause = oneLine(fault ?? (stderr.trim() || `exit code ${status}`), 200);
      conversation.emit({
        type: 'notice',
        message: `\`notify_command\` failed (${cause}). Correct it in the settings.`,
      });
    }
    this.hasFailed = status !== 0;
  }
}

function subjectOf({ proposal }: Card): string {
  if (proposal.kind === 'command') return proposal.command;
  if (proposal.kind === 'other') return proposal.summary;
  if (proposal.kind === 'send') return `send to ${proposal.destination}`;
  return `edit ${proposal.kind === 'edit' ? proposal.path : proposal.files.map(({ path }) => path).join(', ')}`;
}
