import type { Answer, Card, Mode } from './approval.js';
import type { CopilotEvent, DoneReason, Status } from './events.js';
import { Failure } from './failure.js';

/** All that a surface knows of panemate. What crosses it is plain data, but for `SlashUi`. */
export interface Session {
  /** How things stand now. Subscribe with its `seq` to miss nothing. */
  snapshot(): Snapshot;
  /** With `afterSeq`, the entries after that one come first. Returns the function that ends the subscription. */
  subscribe(listener: (entry: JournalEntry) => void, afterSeq?: number): () => void;
  /** Runs one turn, after any that is under way. Never rejects: a failure is an `error` event. */
  send(request: Request): Promise<DoneReason>;
  /**
   * Takes a question that is asked while a card waits or a command runs, which then stay as they are. False at any other
   * time, and for a text that is no question: decline the card, and `send` it.
   */
  askAside(request: Request): boolean;
  /** Runs a /command at once. Never rejects: its reply is a `command_reply` event, and a failure an `error` event. */
  runCommand(name: string, argument: string, ui?: Partial<SlashUi>): Promise<DoneReason>;
  /** What the end of the line could become: the whole argument of a /command, or the path after an `@`. */
  complete(line: string): Promise<string[]>;
  answer(cardId: string, answer: Answer): AnswerReceipt;
  /** The user has begun to edit the card. Its rehearsal is given up, so that it cannot lapse under their hands. */
  keepCard(cardId: string): void;
  /** Ends the turn and any /command at once, or only a side answer while one is written. A command that runs in the user's shell goes on. */
  stop(): void;
  /** Stops waiting for the running command, and gives the model its output so far. */
  handOver(): void;
  /** Sends the running command Ctrl-C. */
  interrupt(): void;
  setMode(mode: Mode): void;
  /** Starts a new conversation. */
  clear(): void;
  /** A request is likely soon: the pane has opened or gained focus, or a key was typed. Called often. */
  showIntent(): void;
  close(): Promise<void>;
}

export interface Snapshot {
  /** Of the last entry of the journal. */
  seq: number;
  status: Status;
  openCards: Card[];
  commands: CommandOutline[];
}

export interface JournalEntry {
  /** Counts from 1. */
  seq: number;
  /** Shared by the entries from a `request` to its `done`. */
  turnId?: string;
  event: CopilotEvent;
}

export interface Request {
  text: string;
  attachments?: Attachment[];
  /** For a reply to a background task's card: that task. */
  task?: number;
}

/** The model gets it as data. */
export type Attachment = { kind: 'piped'; text: string } | { kind: 'picture'; name: string; data: Uint8Array };

/** `stale`: that card is not open. `refused`: the card has no such choice, or is a `danger` and lacks its typed yes. */
export type AnswerReceipt = 'taken' | 'stale' | 'refused';

export interface CommandOutline {
  /** Without the slash. */
  name: string;
  /** Such as `[confirm|auto|plan]`. A command with none takes no argument. */
  argumentHint?: string;
  summary: string;
}

export interface SlashCommand extends CommandOutline {
  /** Resolves to what should be shown, and throws a `Failure` for bad input. May raise cards meanwhile. */
  run(argument: string, ui: SlashUi & { signal: AbortSignal }): Promise<SlashReply | undefined>;
  /** Whole arguments that `prefix` could become. Those that do not start with it are dropped. */
  complete?(prefix: string): string[] | Promise<string[]>;
}

/** What a running /command may ask of the screen. Where there is none, a command that asks fails. */
export interface SlashUi {
  /** Reads a line that is neither shown nor kept in history. Undefined when the user gives none. */
  askHidden(prompt: string): Promise<string | undefined>;
  /** Opens the file in `$VISUAL` or `$EDITOR`. Throws a `Failure` when the editor fails. */
  editFile(path: string): Promise<void>;
  /** Resolves to the value of the option that the user chose, if any. Without it, a command lists its options. */
  pick?(title: string, options: readonly PickOption[]): Promise<string | undefined>;
}

export interface PickOption {
  label: string;
  value: string;
}

/** What was typed in a pane, across restarts. */
export interface InputHistory {
  /** From before this pane opened, the oldest first. */
  earlier(): string[];
  keep(text: string): void;
}

export type SlashReply = Omit<Extract<CopilotEvent, { type: 'command_reply' }>, 'type'>;

/** To ignore it would make `/redo help` a redo. */
export function refuseStrayArgument({ name, argumentHint }: CommandOutline, argument: string): void {
  if (argument && !argumentHint)
    throw new Failure('usage', `/${name} takes nothing after it, so nothing was done. Type it alone.`);
}
