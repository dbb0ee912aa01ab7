import { currentEnvironment } from '../../config/environment.js';
import { readCaller } from '../../terminal/caller.js';
import type { HabitFlags } from '../habits/flags.js';
import { lastFailure } from '../habits/last-failure.js';

export async function fix(flags: HabitFlags & { print?: boolean }): Promise<number> {
  if (flags.print) return (await import('../habits/print-repair.js')).printRepair(flags);
  const caller = readCaller(flags.from, currentEnvironment());
  const failed = await lastFailure(caller);
  return (await import('../habits/offer-repair.js')).offerRepair(failed, caller.facts, flags);
}
