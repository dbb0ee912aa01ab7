import type { Place } from '../core/shell.js';
import type { Job, Standby } from './job.js';
import type { TurnScope } from './scope.js';

/** Adds to what the model is told with a request. One that throws gives a notice, and the request goes on. */
export interface Adviser {
  /**
   * Texts that hold whatever is asked, such as project notes, each under a key of its own. They are pinned: sent
   * once, again when they change, and kept through compaction. Called for warm-ups too, so it must be quick.
   */
  standing?(place: Place, scope: TurnScope): Promise<Record<string, string>>;
  /** The `facts` that a question about the last failure would get. Called for warm-ups, so it must change nothing. */
  foresee?(place: Place, scope: TurnScope): Promise<Advice | undefined>;
  forRequest?(request: string, place: Place, scope: TurnScope, piped?: string): Promise<Advice | undefined>;
}

export interface Advice {
  text?: string;
  /** What was found out for this request. They stand next to it. */
  facts?: string[];
  /** Tools, or groups of them, that the request plainly needs. */
  tools?: string[];
  /** An offer to lead the turn. The first one is taken. */
  job?: Job;
  /** An offer to take over, should the first reply go astray. */
  standby?: Standby;
}
