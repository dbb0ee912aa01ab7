export type Environment = Readonly<Record<string, string | undefined>>;

/** The exit status of a command that Ctrl-C ended. */
export const INTERRUPTED_STATUS = 130;

/** Where a command would run right now. An approval holds for one place only. */
export interface Place {
  /**
   * `hooked`: the user's shell with panemate's hooks. `subprocess`: a shell that panemate starts for each command.
   * `hookless`: any other prompt, known only from the screen. `repl`: python, psql and the like.
   */
  kind: 'hooked' | 'subprocess' | 'hookless' | 'repl';
  /** The shell or REPL, such as `zsh` or `python`. */
  program: string;
  /** True when the files there may not be this machine's (ssh, a container, another user). */
  remote: boolean;
  /** What relays to a remote place, such as `ssh web1`. */
  via?: string;
  user?: string;
  host?: string;
  cwd?: string;
  /** Why nothing can be typed there at present, such as `vim is running`. */
  busy?: string;
  /** A hook on the far side has marked the prompt that shows. */
  hasMarkedPrompt?: true;
  /** Opaque. Differs as soon as the shell, the host or the folder does. */
  identity: string;
}

/** What the names in a command mean in a shell on this machine. */
export interface ShellFacts {
  /** `bash`, `zsh`, `fish` or `sh`. */
  program: string;
  cwd: string;
  /** The shell's exported variables, PATH and HOME among them. */
  environment: Environment;
  /** Name to expansion. */
  aliases: ReadonlyMap<string, string>;
  functions: ReadonlySet<string>;
  /** Where else `cd` looks for a folder, exported or not. Absent where only the exports are known. */
  cdPath?: readonly string[];
}

/** How the REPL that is in a pane was started. It may hold a password. */
export interface ReplLaunch {
  /** Empty where the process is on another machine. */
  args: string[];
  environment?: Environment;
  prompt: string;
}

/** A command that ran in a watched pane. Private commands and panemate's own have no record. */
export interface CommandRecord {
  command: string;
  cwd: string;
  /** Absent while the command runs. */
  exitCode?: number;
  durationMs?: number;
  /** Plain text, as a person saw it. */
  output: string;
  /** Whether all that the command printed was seen. A cut for length is marked in the text instead. */
  outputSeen: 'whole' | 'partial' | 'missing';
}

/** What a pane has done since it was last asked. */
export interface PaneActivity {
  /** Set for a pane other than the target, such as `%3`. */
  pane?: string;
  /** Oldest first. */
  commands: CommandRecord[];
  /** The visible text, where there are no hooks to tell commands apart. */
  screen?: string;
}

/** Why a command that was started has not ended yet. */
export type Wait = 'running' | 'password' | 'question' | 'pager' | 'editor';

interface Ran {
  output: string;
  durationMs: number;
  /** Set when the command outlasts the wait: it still runs, is suspended, or has left a job in the background. */
  leftRunning?: LeftRunning;
}

export interface LeftRunning {
  /** Its processes, by which a later panemate can tell whether it still runs. Empty for the shell's own builtins. */
  pids: number[];
  /** Settles when all of it has ended, or its shell is gone. Never rejects, and keeps no process alive. */
  ended: Promise<void>;
}

export type RunOutcome =
  | ({ state: 'finished'; exitCode: number } & Ran)
  | ({ state: 'interrupted' | 'suspended' | 'timed_out' } & Ran)
  /**
   * The wait was given up, and the command goes on. Input to a REPL that is still at work ends so too, and so does a
   * command that shows a prompt of its own, which `opened` names: `a python prompt`.
   */
  | ({ state: 'still_running'; wait: Wait; opened?: string } & Ran)
  /** A REPL took the input and shows its prompt again. */
  | ({ state: 'answered' } & Ran)
  | ({ state: 'did_not_start' | 'shell_gone'; reason: string } & Ran)
  | NotTyped;

/** Nothing reached the shell: it cannot take a command now (`busy`), or is no longer the approved place (`moved`). */
export interface NotTyped {
  state: 'busy' | 'moved';
  reason: string;
}

export interface RunOptions {
  /** The place that the user approved. */
  place: Place;
  /** Run in a labelled pane of its own, in the same folder. */
  scratch?: boolean;
  /** Ends the wait. A command in the user's shell goes on (`still_running`); a subprocess is ended. */
  signal: AbortSignal;
  /** Sends the command Ctrl-C. The wait goes on until it ends. */
  interrupt: AbortSignal;
  /** Called when the command has started, and each time what it waits for changes. */
  onWait(wait: Wait): void;
  /** Is handed a way to read what the command has printed so far. */
  onStart?(outputSoFar: () => Promise<string>): void;
}

/** A file where a remote shell is. */
export interface FarFile {
  /** Absolute, as it was named. */
  named: string;
  /** With no link in it. */
  path: string;
  /** Undefined when there is no such file. */
  bytes: Buffer | undefined;
  isWritable: boolean;
  /** `user@host`. */
  login: string;
  home: string;
}

export interface FarWrite {
  /** As it was just read. */
  file: FarFile;
  bytes: Buffer;
}

/** Each throws a `Failure` that says what is wrong. */
export interface FarFiles {
  read(name: string): Promise<FarFile>;
  /** All, or none. */
  write(writes: FarWrite[]): Promise<void>;
}

/** The shell that approved commands run in. */
export interface Shell {
  /** Throws a `Failure` when the shell is gone. */
  place(): Promise<Place>;
  /** Undefined where they cannot be known: with no hooks, or on another host. */
  facts(): Promise<ShellFacts | undefined>;
  /** Hands over each record once. A command whose end `run` has reported is not among them. */
  takeActivity(): Promise<PaneActivity[]>;
  run(command: string, options: RunOptions): Promise<RunOutcome>;
  replLaunch?(): Promise<ReplLaunch | undefined>;
  /** Types at a remote place, so the user must have approved it. */
  withFarFiles?<Result>(place: Place, signal: AbortSignal, work: (files: FarFiles) => Promise<Result>): Promise<Result>;
  /** The file on this machine that `path` means there, for a shell that sees only part of it. Throws for the rest. */
  locate?(path: string): Promise<string>;
  /** Puts the command on the user's prompt, unrun. Absent where there is no prompt. */
  insert?(command: string, place: Place): Promise<NotTyped | undefined>;
}
