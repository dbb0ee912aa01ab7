import type { CommandRecord } from '../core/shell.js';
import type { Sandbox } from './sandbox/sandbox.js';

/** What a model did about a task, beside what it left in the scratch tree. */
export interface Work {
  /** Of the commands that ran, in order. */
  outputs: string[];
  /** The prose of its last reply. */
  answer: string;
  /** Whether it called a tool. A code block that was offered as a card is no call. */
  hasCalled: boolean;
}

export interface Task {
  id: string;
  family: string;
  /** One turn each. */
  requests: string[];
  /** The user wants only an answer, and declines every card. */
  isQuestion?: boolean;
  /** Resolves to nothing when the task cannot be judged on this machine. */
  prepare(sandbox: Sandbox): Promise<Prepared | undefined>;
}

export interface Prepared {
  /** What the user has just run. */
  history: CommandRecord[];
  judge(work: Work): Promise<boolean>;
}
