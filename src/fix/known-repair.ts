import type { Repair } from '../command/repair/failed-line.js';
import { repairByRule } from '../command/repair/repair.js';
import { stateFolder } from '../config/paths.js';
import type { CommandRecord, ShellFacts } from '../core/shell.js';

export interface FoundRepair extends Repair {
  /** Set when it is a learnt fix. */
  id?: string;
}

/** What needs no model: the rules, and then what worked before. */
export async function knownRepair(failed: CommandRecord, facts: ShellFacts): Promise<FoundRepair | undefined> {
  const byRule = await repairByRule(failed, facts);
  if (byRule) return byRule;
  const { recallRepair } = await import('./recall.js');
  return recallRepair(failed, stateFolder(facts.environment), facts);
}

export function noOutputSeen({ environment }: ShellFacts): string {
  const why = environment.TMUX ? 'it is no longer in the pane' : 'this shell is not in tmux';
  return `No output of the command was seen: ${why}.`;
}
