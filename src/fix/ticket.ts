import { stateFolder } from '../config/paths.js';
import { type Environment, INTERRUPTED_STATUS } from '../core/shell.js';
import { forgetLearntFix, type Lesson, saveLearntFix } from '../store/learnt-fixes.js';

/** What is to be noted once a repair has ended. It holds no secret. */
export interface Ticket {
  conversation: string;
  callId: string;
  lesson?: Lesson;
  /** The learnt fix that is being tried again. */
  learntId?: string;
}

/** A learnt fix that no longer works is dropped, or the model would never be asked. */
export async function learnFrom(
  { lesson, learntId }: Ticket,
  exitCode: number,
  environment: Environment,
): Promise<void> {
  const folder = stateFolder(environment);
  if (exitCode === 0 && lesson) await saveLearntFix(folder, lesson);
  else if (exitCode !== 0 && exitCode !== INTERRUPTED_STATUS && learntId) await forgetLearntFix(folder, learntId);
}
