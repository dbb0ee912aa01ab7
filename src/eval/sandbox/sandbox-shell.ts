import type { CommandRecord, PaneActivity, RunOptions, RunOutcome } from '../../core/shell.js';
import { SubprocessShell } from '../../terminal/subprocess/subprocess-shell.js';
import { COMMAND_TIMEOUT_MS, type Sandbox } from './sandbox.js';

/** The shell of one task. Its commands and the file tools both stay inside the sandbox. */
export class SandboxShell extends SubprocessShell {
  readonly outputs: string[] = [];
  private readonly sandbox: Sandbox;
  private readonly history: CommandRecord[];

  /** `history` is told to the model as what the user has just run. */
  constructor(sandbox: Sandbox, history: readonly CommandRecord[]) {
    super({
      environment: sandbox.environment,
      cwd: sandbox.cwd,
      timeoutMs: COMMAND_TIMEOUT_MS,
      wrap: (program, args) => sandbox.wrap([program, ...args]),
    });
    this.sandbox = sandbox;
    this.history = [...history];
  }

  override async takeActivity(): Promise<PaneActivity[]> {
    return [{ commands: this.history.splice(0) }];
  }

  override async run(command: string, options: RunOptions): Promise<RunOutcome> {
    const outcome = await super.run(command, options);
    if ('output' in outcome) this.outputs.push(outcome.output);
    return outcome;
  }

  async locate(path: string): Promise<string> {
    return this.sandbox.locate(path, (await this.facts()).cwd);
  }
}
