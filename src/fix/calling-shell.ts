import { hostname } from 'node:os';
import type { PaneActivity, Place, RunOutcome, Shell, ShellFacts } from '../core/shell.js';
import { userName } from '../system/user-name.js';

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
    // This process never sees it end.
    const leftRunning = { pids: [], ended: new Promise<void>(() => {}) };
    return { state: 'still_running', wait: 'running', output: '', durationMs: 0, leftRunning };
  }
}
