import { repairByRule } from '../command/repair/repair.js';
import type { Rehearsed } from '../core/rehearsal.js';
import type { ShellFacts } from '../core/shell.js';

const FALLBACKS: [fault: RegExp, cure: string][] = [
  [/command not found|unknown command|: not found/i, 'That program is not installed. Use another.'],
  [
    /no such file|does not exist|can(no|')t open/i,
    'If you guessed that name, find the right one with ls or find. If the user gave it, tell them that it is missing.',
  ],
  [/option|flag|predicate|primary/i, 'Leave that flag out, or use one that this program has.'],
];

/** What a model should do about a faulty command. Shown only the error, a small one writes the same again. */
export async function cureFor(
  command: string,
  fault: string,
  rehearsed: Rehearsed,
  facts: ShellFacts,
): Promise<string> {
  const { exitCode, output } = rehearsed;
  // The rules take a status of 0 for a command that worked, and a pipe may have hidden the real one.
  const record = { command, cwd: facts.cwd, exitCode: exitCode || undefined, output, outputSeen: 'whole' } as const;
  const repair = await repairByRule(record, facts);
  if (repair) return `If it is what you meant, run this instead: ${repair.command}`;
  return FALLBACKS.find(([sign]) => sign.test(fault))?.[1] ?? 'Write it another way, more simply.';
}
