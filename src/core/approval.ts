import type { CardRehearsal } from './rehearsal.js';
import type { Place } from './shell.js';

export type Risk = 'read' | 'change' | 'danger';

export const MODES = ['confirm', 'auto', 'plan'] as const;
export type Mode = (typeof MODES)[number];

/** `before` is absent for a new file. */
export interface FileEdit {
  path: string;
  before?: string;
  after: string;
  /** For a file on another host: the identity of the place where it was read. */
  at?: string;
}

/** What a tool asks the user to approve. */
export type Proposal =
  | { kind: 'command'; command: string; reason?: string }
  | ({ kind: 'edit' } & FileEdit)
  /** All are written, or none. */
  | { kind: 'edits'; files: FileEdit[] }
  /** With `pictureBytes`, pictures would leave, and `text` lists them. */
  | { kind: 'send'; destination: string; text: string; pictureBytes?: number }
  /**
   * `verb` names the approval on the card, as in `[y] restore`. The user may leave any of the `items` out.
   * With a `place`, it takes typing there, and only the user can approve it.
   */
  | { kind: 'other'; summary: string; risk?: Risk; verb?: string; items?: string[]; place?: Place };

/** Empty for a proposal that is no edit. */
export function editsOf(proposal: Proposal): FileEdit[] {
  if (proposal.kind === 'edits') return proposal.files;
  return proposal.kind === 'edit' ? [proposal] : [];
}

export type Choice =
  | 'approve'
  | 'decline'
  /** Replace the command, or the text to send. A new card follows. */
  | 'edit'
  | 'insert'
  /** Approve, and stop asking about `read` commands in this conversation. */
  | 'allow_reads'
  /** Approve, and stop asking about this destination, tool or very command line in this conversation. */
  | 'allow_conversation'
  /** The same, for good. */
  | 'allow_always'
  /** Approve, and stop asking about this very command line in this project. */
  | 'allow_project'
  /** Approve, to run in a scratch pane. */
  | 'scratch'
  | 'approve_without_undo'
  /** Approve, and do not wait for the command of panemate's that still runs in the project. */
  | 'approve_alongside';

/** An approval of a `danger` card counts only with `typed`, the word that the user wrote out. */
export type Answer = { typed?: 'yes' } & (
  | { choice: Exclude<Choice, 'approve' | 'edit'> }
  /** `leftOut` has indexes into the proposal's `items`, in order. It is absent when none was left out. */
  | { choice: 'approve'; leftOut?: number[] }
  | { choice: 'edit'; text: string }
  /** The surface has nobody to ask. */
  | { choice: 'unanswered' }
);

/** Whether the choice lets the proposal go ahead. */
export function approves(choice: Answer['choice']): boolean {
  return !['decline', 'edit', 'insert', 'unanswered'].includes(choice);
}

/** A cluster, account, workspace or database that a command will hit. It never holds a password. */
export interface Target {
  kind: 'kubernetes' | 'aws' | 'gcloud' | 'azure' | 'terraform' | 'pulumi' | 'database';
  /** Null where none is set, or it cannot be known. */
  name: string | null;
  /** All of it in words: `Kubernetes context prod-eu, namespace shop`. */
  label: string;
  /** It looks like production, or the settings list it. */
  production: boolean;
  /** False when the command only looks at it. */
  changes: boolean;
}

/** A proposal with all that the user needs to judge it. */
export interface Card {
  id: string;
  /** Absent when the host itself asks, as /undo does. */
  callId?: string;
  /** The background task that asks. */
  task?: number;
  proposal: Proposal;
  risk: Risk;
  place?: Place;
  /** Production first. Absent when there is none. */
  targets?: Target[];
  /** What is at stake, each a short phrase: `deletes 214 files, 31 MB`, `can be undone`. */
  notes: string[];
  /** What deserves a second look, each a sentence. */
  warnings: string[];
  /** What the command did in a sandbox. While that is `running`, a `card_update` or a lapse will follow. */
  rehearsal?: CardRehearsal;
  /** Empty when the mode or a flag has approved it already, and the card is only shown. */
  choices: Choice[];
}

/** With no hooks, panemate cannot see whether the pane is at a prompt, so the approval has to vouch for that too. */
export function promptQuestionOf({ proposal, place }: Card): string | undefined {
  if (place?.kind !== 'hookless' || place.hasMarkedPrompt) return undefined;
  if (proposal.kind === 'command') return 'Run it only if a shell prompt is waiting in that pane.';
  return place.remote ? 'Go on only if a shell prompt is waiting in that pane.' : undefined;
}
