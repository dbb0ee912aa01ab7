import type { Limits } from './limits.js';
import type { Difference } from './view/changes.js';
import type { Trip } from './view/tripwires.js';

/** What is to run, and how. */
export interface Job {
  /** A shell and its arguments. */
  argv: string[];
  cwd: string;
  variables: Record<string, string>;
  /** It would search its input, if that were a file. */
  needsEmptyInput: boolean;
  countsTimes: boolean;
  /** Whether it must be known if the command uses a path. What lies in an unwatched folder is unwatched. */
  watches?: (path: string) => boolean;
  limits: Limits;
  /** As of `performance.now()`. */
  deadline: number;
  signal: AbortSignal;
}

export type Usage = Pick<Limits, 'processes' | 'memoryBytes' | 'diskBytes' | 'files'>;

/** One run in a sandbox, before anyone has asked whether it tells the truth. */
export interface Attempt {
  route: 'overlay' | 'copy';
  exitCode?: number;
  /** The limit that ended it. */
  passed?: keyof Limits;
  output: string;
  errors: string;
  /** The start of the errors that the line sends to /dev/null. */
  silenced: string;
  trips: Trip[];
  calledOut?: boolean;
  askedPerson: boolean;
  leftProcess: boolean;
  differences: Difference[];
  /** The watched paths that were opened to it because it named or met them. */
  reached?: string[];
  /** The folder that stood for `/`, where the command did not see its files at their real paths. */
  movedTo?: string;
  /** The private files that it came upon, and that were then shown to it as empty. */
  emptied?: string[];
  /** What this route cannot tell. */
  caveat?: string;
}
