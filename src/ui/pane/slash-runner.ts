import { existsSync } from 'node:fs';
import type { CopilotEvent } from '../../core/events.js';
import { messageOf } from '../../core/failure.js';
import {
  type CommandOutline,
  refuseStrayArgument,
  type Session,
  type SlashCommand,
  type SlashReply,
} from '../../core/session.js';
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

/** One that is about the screen alone, and so is not the session's. */
export interface OwnCommand extends Omit<SlashCommand, 'run'> {
  run(argument: string): Promise<SlashReply | undefined>;
}

interface Run {
  activity: Activity;
  isStopped?: boolean;
}

/** Runs the /commands that are typed in the pane: its own, and the session's. */
export class SlashRunner {
  readonly commands: CommandOutline[];
  /** Set while a command waits for a secret. */
  hiddenPrompt: HiddenPrompt | undefined;
  private readonly session: Session;
  private readonly own: OwnCommand[];
  private readonly view: ConversationView;
  private readonly controls: PaneControls;
  private runs: Run[] = [];

  constructor(session: Session, more: OwnCommand[], view: ConversationView, theme: Theme, controls: PaneControls) {
    const help = (): void => view.transcript.add('alone', (width) => helpRows(this.commands, width, theme));
    this.view = view;
    this.controls = controls;
    this.session = session;
    const first = [
      ownCommand('help', 'List keys and commands', help),
      ownCommand('clear', 'Start a new conversation', controls.clear),
    ];
    const last = [...more, ownCommand('quit', 'Close the copilot', controls.quit)];
    this.own = [...first, ...last];
    this.commands = [...first, ...session.snapshot().commands, ...last];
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
    else void this.run(submission.name, submission.argument);
    return true;
  }

  async complete(line: string): Promise<string[]> {
    const own = this.own.find(({ name }) => line.startsWith(`/${name} `));
    return own ? ((await own.complete?.('')) ?? []) : this.session.complete(line);
  }

  /** Call it when the session is stopped. */
  abort(): void {
    for (const run of this.runs) run.isStopped = true;
    this.hiddenPrompt?.cancel();
  }

  private async run(name: string, argument: string): Promise<void> {
    const run: Run = { activity: { label: `/${name}`, since: performance.now() } };
    const askHidden = async (prompt: string): Promise<string | undefined> =>
      run.isStopped ? undefined : this.ask(prompt);
    const own = this.own.find((command) => command.name === name);
    this.runs.push(run);
    if (own) await this.runOwn(own, argument);
    else if (
      (await this.session.runCommand(name, argument, { editFile: this.controls.editFile, askHidden })) === 'interrupted'
    )
      this.view.showStopped();
    this.runs = this.runs.filter((other) => other !== run);
    this.controls.redraw();
  }

  private async runOwn(command: OwnCommand, argument: string): Promise<void> {
    try {
      refuseStrayArgument(command, argument);
      const reply = await command.run(argument);
      if (reply) this.view.showSlashReply(reply);
    } catch (error) {
      this.view.showError(messageOf(error));
    }
  }

  private ask(prompt: string): Promise<string | undefined> {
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

function ownCommand(name: string, summary: string, act: () => void): OwnCommand {
  const run = async (): Promise<undefined> => {
    act();
    return undefined;
  };
  return { name, summary, run };
}
