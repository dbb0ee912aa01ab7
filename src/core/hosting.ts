// What a server needs beside `Session`: a way to open more of them, and to look at what is stored.
import type { Mode } from './approval.js';
import type { CopilotEvent } from './events.js';
import type { FileChange } from './rehearsal.js';
import type { PickOption, Session, Snapshot } from './session.js';

export interface Host {
  open(wish: SessionWish): Promise<Hosted>;
  /** Those that a wish may name, by today's settings. */
  names(field: 'provider' | 'profile'): string[];
  /** The latest first. With words, those that hold them all. */
  conversations(words: string[], limit: number): ConversationOutline[];
  /** Undefined when none has that id. */
  transcript(conversation: string): Said[] | undefined;
  /** The latest first. */
  audit(query: AuditQuery): AuditLine[];
}

export interface SessionWish {
  cwd?: string;
  provider?: string;
  model?: string;
  profile?: string;
  mode?: Mode;
  /** The id of a saved conversation. */
  resume?: string;
  rehearse?: boolean;
}

export interface Hosted {
  session: Session;
  /** The id that it is saved under, which a /clear or a /resume changes. */
  conversation(): string;
  cwd(): Promise<string | undefined>;
  /** Of its project and its conversation, the latest first. */
  changes(): Promise<ChangeOutline[]>;
  filesOf(change: string): Promise<ChangedFile[] | undefined>;
}

export interface SessionOutline {
  id: string;
  conversation: string;
  /** Its first request. */
  title?: string;
  state: 'idle' | 'working' | 'asking';
  /** The tmux pane that its commands run in. */
  pane?: string;
}

export interface SessionDetail extends SessionOutline, Pick<Snapshot, 'seq' | 'status' | 'commands'> {
  cwd?: string;
  home: string;
  cards: Snapshot['openCards'];
  /** The requests that wait for their turn. */
  queued: string[];
  /** A request or a /command has not ended, whether or not a card waits. */
  isWorking: boolean;
  question?: Question;
}

/** What a /command waits for: one of the options, or else a secret. */
export interface Question {
  id: string;
  prompt: string;
  options?: readonly PickOption[];
}

/** An event of the stream that the page reads. A request names the files that came with it, and `closed` ends a session. */
export type FullEvent = (CopilotEvent & { files?: string[] }) | { type: 'closed' };

export interface ConversationOutline {
  id: string;
  title: string;
  changed: string;
  excerpt?: string;
}

/** A part of a saved conversation. */
export type Said = { kind: 'request' | 'reply'; text: string } | { kind: 'step'; text: string; output: string };

export interface AuditQuery {
  /** Only what left this machine. */
  sent: boolean;
  words: string[];
  limit: number;
}

/** A record as the audit log has it. */
export type AuditLine = { type: string; time: string; conversation: string } & Record<string, unknown>;

export interface ChangeOutline {
  id: string;
  name: string;
  time: string;
  state: 'done' | 'undone' | 'running';
  conversation?: string;
  /** Up to a limit; `count` has them all. */
  files: FileChange[];
  count: number;
  /** Why all or some of it cannot be taken back. */
  obstacle?: string;
  /** The command that would act on it now. */
  next?: 'undo' | 'redo';
}

/** With a `note` and no texts where they cannot be shown. */
export interface ChangedFile extends FileChange {
  before?: string;
  after?: string;
  note?: string;
}
