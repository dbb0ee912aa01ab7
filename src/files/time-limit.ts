import { createContext, Script } from 'node:vm';
import { codeOf, Failure } from '../core/failure.js';

const LIMIT_MS = 2000;

const slot = createContext({});
const callWork = new Script('work()');

/** Runs work that a pattern could keep busy for ever. Only `vm` can stop a regular expression that backtracks. */
export function withinTimeLimit<T>(work: () => T, whenTooSlow: string): T {
  slot.work = work;
  try {
    return callWork.runInContext(slot, { timeout: LIMIT_MS });
  } catch (error) {
    throw codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? new Failure('failed', whenTooSlow) : error;
  } finally {
    slot.work = undefined;
  }
}
