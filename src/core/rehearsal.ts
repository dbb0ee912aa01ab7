import type { ShellFacts } from './shell.js';

export interface FileChange {
  /** Absolute. */
  path: string;
  kind: 'created' | 'changed' | 'deleted';
}

/** What a command did where it could do no harm. Its output goes to no model on another machine. */
export interface Rehearsed {
  /** `cut` when it hit a limit, which `reason` names. */
  status: 'ran' | 'cut';
  /** With `ran`, what is left out, such as the output of `ps`, which would be the sandbox's own. */
  reason?: string;
  /** Absent when it was ended, or would be the sandbox's own. */
  exitCode?: number;
  /** Both streams, as they came. */
  output: string;
  /** The error stream alone. */
  errors: string;
  changes: FileChange[];
  /** The first few changed text files, before and after. A side is absent where there is no file. */
  texts: { path: string; before?: string; after?: string }[];
}

/** `skipped` also covers a failure that the sandbox caused, which says nothing about the command. */
export type Rehearsal = Rehearsed | { status: 'skipped'; reason: string };

/** Rejects only when the signal aborts. */
export type Rehearse = (command: string, facts: ShellFacts, signal: AbortSignal) => Promise<Rehearsal>;

/** With `files`, a folder that stands for so many. */
export interface ListedChange extends FileChange {
  files?: number;
}

/** The first lines of a text that has `total`. */
export interface Excerpt {
  lines: string[];
  total: number;
}

/** A rehearsal cut to a card's size. A repository's own files count as one. */
export interface ShownRehearsal extends Pick<Rehearsed, 'status' | 'reason' | 'exitCode'> {
  /** The line that shows the command itself to be wrong. */
  fault?: string;
  counts: Record<FileChange['kind'], number>;
  changes: ListedChange[];
  output: Excerpt;
  /** Each line starts with `-` or `+`. */
  diffs: ({ path: string } & Excerpt)[];
}

export type CardRehearsal = ShownRehearsal | { status: 'running' } | { status: 'skipped'; reason: string };
