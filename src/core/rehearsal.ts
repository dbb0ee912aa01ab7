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
  /** With `ran`, why the output is left out: it would be the sandbox's own, as that of `ps` is. */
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
