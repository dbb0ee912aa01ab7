import type { Answer, Mode } from './approval.js';
import type { CopilotEvent, DoneReason, Status } from './events.js';

/** A conversation as a surface sees it: events come out, requests and answers go in. */
export interface Copilot {
  readonly status: Status;
  /** Returns the function that ends the subscription. */
  subscribe(listener: (event: CopilotEvent) => void): () => void;
  /** Runs one turn, after any that is under way. Never rejects: a failure is an `error` event. */
  send(request: string): Promise<DoneReason>;
  /** An answer to a card that is no longer open is ignored. */
  answer(cardId: string, answer: Answer): void;
  /** Ends the turn at once. A command that runs in the user's shell goes on. */
  stop(): void;
  /** Stops waiting for the running command, and gives the model its output so far. */
  handOver(): void;
  /** Sends the running command Ctrl-C. */
  interrupt(): void;
  setMode(mode: Mode): void;
  /** Starts a new conversation. */
  clear(): void;
  /** A request is likely soon: the pane has opened or gained focus, or a key was typed. Called often. */
  showIntent?(): void;
}

export interface SlashCommand {
  /** Without the slash. */
  name: string;
  /** Such as `[confirm|auto|plan]`. */
  argumentHint?: string;
  summary: string;
  /** Resolves to what should be shown, and throws a `Failure` for bad input. May raise cards meanwhile. */
  run(argument: string, ui: SlashUi): Promise<SlashReply | undefined>;
  /** Whole arguments that `prefix` could become. Those that do not start with it are dropped. */
  complete?(prefix: string): string[] | Promise<string[]>;
}

/** What a running /command may ask of the screen. */
export interface SlashUi {
  /** Reads a line that is neither shown nor kept in history. Undefined when the user gives none. */
  askHidden(prompt: string): Promise<string | undefined>;
  /** Opens the file in `$VISUAL` or `$EDITOR`. Throws a `Failure` when the editor fails. */
  editFile(path: string): Promise<void>;
  /** Aborted by Esc. */
  signal: AbortSignal;
}

export interface SlashReply {
  text: string;
  /** `diff` is a unified diff, to be coloured. In a `list`, a long line goes on indented. The default is plain text. */
  format?: 'diff' | 'list';
}
