import { createContext, Script } from 'node:vm';
import { Failure } from '../core/failure.js';

const LIMIT_MS = 2000;

const slot = createContext({});
const callWork = new Script('work()');

/**
 * Runs work that a pattern could keep busy for ever. Only `vm` can stop a regular expression that backtracks.
 * Each call starts a thread, so callers leave it out for a harmless pattern.
 */
export function withinTimeLimit<T>(work: () => T, whenTooSlow: string): T {
  slot.work = work;
  try {
    return callWork.runInContext(slot, { timeout: LIMIT_MS });
  } catch (error) {
    // The error is of the script's realm, and so no instance of this one's `Error`.
    const { code } = error as { code?: string };
    throw code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? new Failure('failed', whenTooSlow) : error;
  } finally {
    slot.work = undefined;
  }
}
