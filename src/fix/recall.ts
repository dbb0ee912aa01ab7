import { departureOf } from '../command/repair/departure.js';
import type { Repair } from '../command/repair/failed-line.js';
import type { CommandRecord, ShellFacts } from '../core/shell.js';
import { type Lesson, listLearntFixes } from '../store/learnt-fixes.js';
import { linesOf, sharesWord } from './lessons.js';

/** The newest repair that succeeded for this error. With no output, the same command stands for the same error. */
export function recallRepair(
  failed: CommandRecord,
  stateFolder: string,
  facts: ShellFacts,
): (Repair & { id: string }) | undefined {
  const lines = new Set(linesOf(failed.output));
  const showsError = ({ error }: Lesson): boolean => error.length > 0 && error.every((line) => lines.has(line));
  const fixes = listLearntFixes(stateFolder);
  const isBlind = (fix: Lesson): boolean =>
    failed.outputSeen === 'missing' || (fix.error.length === 0 && lines.size === 0);
  const same = fixes.filter((fix) => fix.command === failed.command && (isBlind(fix) || showsError(fix)));
  for (const fix of [...same, ...fixes.filter(showsError)]) {
    const command = carriedOver(fix, failed.command);
    if (!command) continue;
    const { breach, omission } = departureOf(command, failed, facts);
    // The user has approved leaving that out, but only of the very same command.
    if (breach || (omission && fix.command !== failed.command)) continue;
    const reason = [`this worked on ${fix.time.slice(0, 10)}`, omission].filter(Boolean).join(' · ');
    return { id: fix.id, command, reason, omission };
  }
  return undefined;
}

/** A repair that prepared for the old command can prepare for a new one. One that rewrote it cannot. */
function carriedOver({ command: old, repair }: Lesson, command: string): string | undefined {
  if (old === command || !old) return repair;
  if (repair.endsWith(` && ${old}`)) return repair.slice(0, -old.length) + command;
  const [program = ''] = old.split(' ');
  return command.startsWith(`${program} `) && !sharesWord(repair, old) ? repair : undefined;
}
