import type { DoneReason } from '../core/events.js';
import type { RequestedCall } from '../core/messages.js';
import type { Gate } from './gate/gate.js';
import type { Verdict } from './gate/verdict.js';
import type { Reply, Via } from './reply.js';
import type { TurnScope } from './scope.js';

/** Work that panemate leads. It asks the model only for the part that needs language. */
export interface Job {
  /** They take the place of the facts that advisers found. */
  facts?: string[];
  /** What the model is to write. It follows the request. */
  instruction?: string;
  /** Ends the turn, or hands it to the ordinary loop: with a reply that was not what it asked for, or as it stands. */
  lead(turn: LedTurn): Promise<DoneReason | Reply | undefined>;
}

/** The model's first reply to a request that no job leads. */
export interface FirstTry {
  text: string;
  commands: string[];
  /** `proposed`: its commands have not run yet. `disputed`: its text is untrue. */
  state: 'proposed' | 'failed' | 'answered' | 'disputed';
}

/** Finds the job that should go on from a first try. That job tells the model its own facts and instruction. */
export type Standby = (first: FirstTry) => Promise<Job | undefined>;

export interface LedTurn {
  scope: TurnScope;
  gate: Gate;
  /** Passes a call through the gate, and reports it. The thread has it as the model's own; one that `isAside`, only if it was sent back. */
  call(requested: RequestedCall, isAside?: boolean): Promise<Verdict>;
}

/** Gives the loop a reply that a job could not use, as if the model were writing it now. */
export function replaying({ text, reason, calls, problems, blocksAreCalls }: Reply): Via {
  return ({ name }) => ({
    name,
    async *chat() {
      yield { type: 'text', text };
      yield { type: 'end', reason, calls, problems, blocksAreCalls };
    },
  });
}
