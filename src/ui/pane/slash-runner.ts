import { existsSync } from 'node:fs';
import type { CopilotEvent } from '../../core/events.js';
import { messageOf } from '../../core/failure.js';
import type { SlashCommand } from '../../core/session.js';
import type { EditFile } from '../screen/external-editor.js';
import type { Theme } from '../text/theme.js';
import { type Activity, nextActivity } from './activity.js';
import type { ConversationView } from './conversation-view.js';
import { helpRows } from './help.js';
import { HiddenPrompt } from './hidden-prompt.js';
import { readSubmission } from './submission.js';

export interface PaneControls {
  clear(): void;
  quit(): void;
  redraw(): void;
  editFile: EditFile;
}

interface Run {
  activity: Activity;
  controller: AbortController;
}

/** The pane's own /commands and those it was given. */
export class SlashRunner {
  readonly commands: SlashCommand[];
  /** Set while a command waits for a secret. */
  hiddenPrompt: HiddenPrompt | undefined;
  private readonly view: ConversationView;
  private readonly controls: PaneControls;
  private runs: Run[] = [];

  constructor(given: SlashCommand[], view: ConversationView, theme: Theme, controls: PaneControls) {
    const help = (): void => view.transcript.add('alone', (width) => helpRows(this.commands, width, theme));
    this.view = view;
    this.controls = controls;
    this.commands = [
      ownCommand('help', 'List keys and commands', help),
      ownCommand('clear', 'Start a new conversation', controls.clear),
      ...given,
      ownCommand('quit', 'Close the copilot', controls.quit),
    ];
  }

  /** Set while a command is at work. */
  get activity(): Activity | undefined {
    return this.hiddenPrompt ? undefined : this.runs.at(-1)?.activity;
  }

  /** A command can ask a model or run something with no turn around it, and its progress shows all the same. */
  follow(event: CopilotEvent, now: number): void {
    const run = this.runs.at(-1);
    if (run) run.activity = nextActivity(run.activity, event, now) ?? run.activity;
  }

  /** False when the text is a request for the model. */
  take(text: string): boolean {
    const names = this.commands.map(({ name }) => name);
    const submission = readSubmission(text, names, existsSync, this.view.dialog !== undefined);
    if (submission.kind === 'request') return false;
    this.view.showRequest(text);
    if (submission.kind === 'unknown') this.view.showError(submission.message);
    else if (submission.argument && !this.named(submission.name)?.argumentHint) {
      // Ignoring it would make `/undo help` an undo.
      this.view.showError(`/${submission.name} takes nothing after it, so nothing was done. Type it alone.`);
    } else void this.run(submission.name, submission.argument);
    return true;
  }

  abort(): void {
    for (const { controller } of this.runs) controller.abort();
    this.hiddenPrompt?.cancel();
  }

  private named(name: string): SlashCommand | undefined {
    return this.commands.find((command) => command.name === name);
  }

  private async run(name: string, argument: string): Promise<void> {
    const run = { activity: { label: `/${name}`, since: performance.now() }, controller: new AbortController() };
    const { signal } = run.controller;
    const ui = { signal, editFile: this.controls.editFile, askHidden: (prompt: string) => this.ask(prompt, signal) };
    this.runs.push(run);
    try {
      const reply = await this.named(name)?.run(argument, ui);
      if (reply) this.view.showSlashReply(reply);
    } catch (error) {
      if (signal.aborted) this.view.showStopped();
      else this.view.showError(messageOf(error));
    }
    this.runs = this.runs.filter((other) => other !== run);
    this.controls.redraw();
  }

  private async ask(prompt: string, signal: AbortSignal): Promise<string | undefined> {
    if (signal.aborted) return undefined;
    this.hiddenPrompt?.cancel();
    return new Promise((resolve) => {
      this.hiddenPrompt = new HiddenPrompt(prompt, (secret) => {
        this.hiddenPrompt = undefined;
        resolve(secret);
      });
      this.controls.redraw();
    });
  }
}

function ownCommand(name: string, summary: string, act: () => void): SlashCommand {
  const run = async (): Promise<undefined> => {
    act();
    return undefined;
  };
  return { name, summary, run };
}
