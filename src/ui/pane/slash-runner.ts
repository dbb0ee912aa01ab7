import { existsSync } from 'node:fs';
import type { CopilotEvent } from '../../core/events.js';
import { messageOf } from '../../core/failure.js';
import {
  type CommandOutline,
  refuseStrayArgument,
  type Session,
  type SlashCommand,
  type SlashReply,
  type SlashUi,
} from '../../core/session.js';
import type { EditFile } from '../screen/external-editor.js';
import type { Screen } from '../screen/live-region.js';
import type { Theme } from '../text/theme.js';
import { type Activity, nextActivity } from './activity.js';
import type { ConversationView } from './conversation-view.js';
import { helpFor } from './help.js';
import { HiddenPrompt } from './hidden-prompt.js';
import { Picker } from './picker.js';
import { readSubmission } from './submission.js';

export interface PaneControls {
  screen: Screen;
  clear(): void;
  quit(): void;
  redraw(): void;
  editFile: EditFile;
  /** Gets each command of the session's that has worked, as it was typed. */
  keep(text: string): void;
}

/** One that is about the screen alone, and so is not the session's. */
export interface OwnCommand extends Omit<SlashCommand, 'run'> {
  run(argument: string): Promise<SlashReply | undefined>;
}

type MakePrompt = (onEnd: (given: string | undefined) => void) => HiddenPrompt | Picker;

interface Run {
  activity: Activity;
  isStopped?: boolean;
}

/** Runs the /commands that are typed in the pane: its own, and the session's. */
export class SlashRunner {
  readonly commands: CommandOutline[];
  /** Set while a command waits for a secret or a choice. */
  prompt: HiddenPrompt | Picker | undefined;
  private readonly session: Session;
  private readonly own: OwnCommand[];
  private readonly view: ConversationView;
  private readonly controls: PaneControls;
  private runs: Run[] = [];

  constructor(session: Session, more: OwnCommand[], view: ConversationView, theme: Theme, controls: PaneControls) {
    const help = async (words: string): Promise<undefined> => {
      view.transcript.add('alone', helpFor(words, this.commands, theme, controls.screen));
      return undefined;
    };
    this.view = view;
    this.controls = controls;
    this.session = session;
    const first = [
      { name: 'help', argumentHint: '[WORD]', summary: 'List keys and commands', run: help },
      ownCommand('clear', 'Start a new conversation', controls.clear),
    ];
    const last = [...more, ownCommand('quit', 'Close the copilot', controls.quit)];
    this.own = [...first, ...last];
    this.commands = [...first, ...session.snapshot().commands, ...last];
  }

  /** Set while a command is at work. */
  get activity(): Activity | undefined {
    return this.prompt ? undefined : this.runs.at(-1)?.activity;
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
    else void this.run(submission.name, submission.argument, text);
    return true;
  }

  async complete(line: string): Promise<string[]> {
    const own = this.own.find(({ name }) => line.startsWith(`/${name} `));
    return own ? ((await own.complete?.('')) ?? []) : this.session.complete(line);
  }

  /** Call it when the session is stopped. */
  abort(): void {
    for (const run of this.runs) run.isStopped = true;
    this.prompt?.cancel();
  }

  private async run(name: string, argument: string, typed: string): Promise<void> {
    const run: Run = { activity: { label: `/${name}`, since: performance.now() } };
    const ask = async (make: MakePrompt): Promise<string | undefined> => (run.isStopped ? undefined : this.ask(make));
    const ui: SlashUi = {
      editFile: this.controls.editFile,
      askHidden: (prompt) => ask((onEnd) => new HiddenPrompt(prompt, onEnd)),
      pick: (title, options) => ask((onEnd) => new Picker(title, options, onEnd)),
    };
    const own = this.own.find((command) => command.name === name);
    this.runs.push(run);
    if (own) await this.runOwn(own, argument);
    const reason = own ? undefined : await this.session.runCommand(name, argument, ui);
    if (reason === 'interrupted') this.view.showStopped();
    // One that was refused may hold what it was refused for, such as a key after /connect.
    if (reason === 'complete') this.controls.keep(typed);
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

  private ask(make: MakePrompt): Promise<string | undefined> {
    this.prompt?.cancel();
    return new Promise((resolve) => {
      this.prompt = make((given) => {
        this.prompt = undefined;
        resolve(given);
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
