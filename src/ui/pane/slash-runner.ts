import { existsSync } from 'node:fs';
import type { SlashCommand } from '../../core/copilot.js';
import { messageOf } from '../../core/failure.js';
import type { Theme } from '../text/theme.js';
import type { Activity } from './activity.js';
import type { ConversationView } from './conversation-view.js';
import { helpRows } from './help.js';
import { readSubmission } from './submission.js';

export interface PaneControls {
  clear(): void;
  quit(): void;
  redraw(): void;
}

/** The pane's own /commands and those it was given. */
export class SlashRunner {
  readonly commands: SlashCommand[];
  /** Set while a command is at work. */
  activity: Activity | undefined;
  private readonly view: ConversationView;
  private readonly controls: PaneControls;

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

  /** False when the text is a request for the model. */
  take(text: string): boolean {
    const names = this.commands.map(({ name }) => name);
    const submission = readSubmission(text, names, existsSync);
    if (submission.kind === 'request') return false;
    this.view.showRequest(text);
    if (submission.kind === 'unknown') this.view.showError(submission.message);
    else void this.run(submission.name, submission.argument);
    return true;
  }

  private async run(name: string, argument: string): Promise<void> {
    const activity = { label: `/${name}`, since: performance.now(), unstoppable: true };
    this.activity = activity;
    try {
      const reply = await this.commands.find((command) => command.name === name)?.run(argument);
      if (reply) this.view.showSlashReply(reply);
    } catch (error) {
      this.view.showError(messageOf(error));
    }
    if (this.activity === activity) this.activity = undefined;
    this.controls.redraw();
  }
}

function ownCommand(name: string, summary: string, act: () => void): SlashCommand {
  const run = async (): Promise<undefined> => {
    act();
    return undefined;
  };
  return { name, summary, run };
}
