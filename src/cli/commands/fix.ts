import { currentEnvironment } from '../../config/environment.js';
import { lastFailure } from '../../fix/last-failure.js';
import { readCaller } from '../../terminal/caller.js';
import type { CallerFlags } from '../caller/flags.js';

export async function fix(flags: CallerFlags & { print?: boolean }): Promise<number> {
  if (flags.print) return (await import('../caller/print-repair.js')).printRepair(flags);
  const caller = readCaller(flags.from, currentEnvironment());
  const failed = await lastFailure(caller);
  return (await import('../caller/offer-repair.js')).offerRepair(failed, caller.facts, flags);
}
