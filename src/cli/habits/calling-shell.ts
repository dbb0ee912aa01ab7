import { hostname, userInfo } from 'node:os';
import type { UndoScope } from '../../command/effects/scope.js';
import type { PaneActivity, Place, RunOutcome, Shell, ShellFacts } from '../../core/shell.js';
import { type Snapshot, UndoStore } from '../../store/undo/store.js';

/** The shell whose `fix` function waits for this process. It takes one command, to run when this process has ended. */
export class CallingShell implements Shell {
  command: string | undefined;
  private readonly known: ShellFacts;

  constructor(facts: ShellFacts) {
    this.known = facts;
  }

  async place(): Promise<Place> {
    const { program, cwd, environment } = this.known;
    return {
      kind: 'hooked',
      program,
      cwd,
      remote: false,
      user: userName() ?? environment.USER,
      host: hostname(),
      identity: cwd,
    };
  }

  async facts(): Promise<ShellFacts> {
    return this.known;
  }

  async takeActivity(): Promise<PaneActivity[]> {
    return [];
  }

  async run(command: string): Promise<RunOutcome> {
    this.command = command;
    return { state: 'still_running', wait: 'running', output: '', durationMs: 0 };
  }
}

function userName(): string | undefined {
  try {
    return userInfo().username;
  } catch {
    // A container can run under a uid that has no name.
    return undefined;
  }
}

/** Leaves its copy open, for the process that hears how the command ended. */
export class OpenEndedUndo extends UndoStore {
  leftOpen: string | undefined;

  override async save(scope: UndoScope, label: string): Promise<Snapshot> {
    const snapshot = await super.save(scope, label);
    const seal = async (): Promise<boolean> => {
      this.leftOpen = snapshot.id;
      return true;
    };
    return { ...snapshot, seal };
  }
}
