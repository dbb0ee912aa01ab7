import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Environment, PaneActivity, Place, RunOptions, RunOutcome, Shell, ShellFacts } from '../../core/shell.js';
import { type CommandShell, chooseShell, commandEnvironment, type Folders, shellArguments } from './command-shell.js';
import { ExportsFile } from './exports-file.js';
import type { UserTerminal } from './pty-job.js';
import { SubprocessRun } from './subprocess-run.js';

export interface SubprocessOptions {
  environment: Environment;
  cwd: string;
  /** Only without a terminal. At one, a person is there to stop the command. */
  timeoutMs: number;
  /** Where the user sees a command's output and answers its prompts. */
  terminal?: UserTerminal;
  /** Gets the output as printable lines, when no terminal shows it live. */
  echo?: (text: string) => void;
  /** Puts the shell inside another program, such as a sandbox. `cwd` is the folder as the shell knows it. */
  wrap?: (program: string, args: string[], cwd: string) => [string, string[]];
}

/** Linux takes 128 KiB in one argument. */
const LONGEST_SCRIPT_BYTES = 120 * 1024;

/** Starts a shell for each command. The folder and the exports carry over from one to the next. */
export class SubprocessShell implements Shell {
  private readonly options: SubprocessOptions;
  private readonly shell: CommandShell;
  private folders: Folders;
  private exports: Environment;

  constructor(options: SubprocessOptions) {
    this.options = options;
    this.shell = chooseShell(options.environment);
    this.exports = options.environment;
    this.folders = { current: options.cwd, previous: options.environment.OLDPWD ?? options.cwd };
  }

  async place(): Promise<Place> {
    const cwd = this.cwd();
    return { kind: 'subprocess', program: this.shell.program, remote: false, cwd, identity: `subprocess:${cwd}` };
  }

  async facts(): Promise<ShellFacts> {
    const cwd = this.cwd();
    const environment = { ...commandEnvironment(this.exports), PWD: cwd, OLDPWD: this.folders.previous };
    return { program: this.shell.program, cwd, environment, aliases: new Map(), functions: new Set() };
  }

  async takeActivity(): Promise<PaneActivity[]> {
    return [];
  }

  async run(command: string, options: RunOptions): Promise<RunOutcome> {
    const { cwd, identity } = await this.place();
    if (identity !== options.place.identity) return { state: 'moved', reason: `the folder is now ${cwd}` };
    if (options.signal.aborted) return { state: 'interrupted', output: '', durationMs: 0 };

    // A wrapper starts outside its sandbox, so no command may choose its variables, such as LD_PRELOAD.
    const file = this.options.wrap || options.scratch ? undefined : ExportsFile.create(this.options.environment);
    try {
      const outcome = await this.start(command, options, file?.path);
      this.exports = file?.read(this.exports) ?? this.exports;
      return outcome;
    } finally {
      file?.remove();
    }
  }

  private async start(command: string, options: RunOptions, exportsFile?: string): Promise<RunOutcome> {
    const { wrap } = this.options;
    const run = new SubprocessRun({ ...this.options, environment: commandEnvironment(this.exports) });
    const args = shellArguments(this.shell, command, this.folders, run.marks, exportsFile);
    const reason = whyUnfit(args.join(' '));
    if (reason) return { state: 'did_not_start', reason, output: '', durationMs: 0 };

    const words = wrap ? wrap(this.shell.path, args, this.folders.current).flat() : [this.shell.path, ...args];
    const outcome = await run.run(words, options);
    if (run.folder && !options.scratch) {
      // A wrapped shell's folders cannot be searched from here for one that is left.
      this.enter(run.folder.exists || !wrap ? run.folder.path : this.options.cwd);
    }
    return outcome;
  }

  /** A folder that has been removed gives way to the nearest one above it. */
  private cwd(): string {
    while (!this.options.wrap && !existsSync(this.folders.current)) {
      this.folders.current = dirname(this.folders.current);
    }
    return this.folders.current;
  }

  private enter(folder: string): void {
    if (folder !== this.folders.current) this.folders = { current: folder, previous: this.folders.current };
  }
}

function whyUnfit(script: string): string | undefined {
  if (script.includes('\0')) return 'the command holds a NUL character, which no shell can take';
  if (Buffer.byteLength(script) <= LONGEST_SCRIPT_BYTES) return undefined;
  return `the command is longer than ${LONGEST_SCRIPT_BYTES / 1024} KiB. Put it in a file and run that`;
}
