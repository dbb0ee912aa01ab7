import type { CommandRecord, ShellFacts } from '../../core/shell.js';
import { fishAsBash } from '../preflight/fish.js';
import { parseCommandLine } from '../syntax/parse.js';
import { whyUnfit } from '../unfit.js';
import { departureOf } from './departure.js';
import type { FailedLine, Repair } from './failed-line.js';
import { mistypedGitName } from './git-name.js';
import { flagOfManual } from './manual-flag.js';
import { offeredCommand } from './offered-command.js';
import { mistypedPath, unquotedPath } from './path.js';
import { missingExecuteBit, missingSudo } from './permission.js';
import { doubledProgram, misplacedSpace, mistypedProgram, pastedPrompt } from './program.js';
import { remainderOf } from './remainder.js';
import { listedWord, missingFlag, suggestedWord, usualSubcommand } from './word.js';

/** The surest first. */
const RULES: ((failed: FailedLine) => Repair | undefined | Promise<Repair | undefined>)[] = [
  pastedPrompt,
  doubledProgram,
  misplacedSpace,
  mistypedProgram,
  missingExecuteBit,
  suggestedWord,
  listedWord,
  usualSubcommand,
  flagOfManual,
  mistypedGitName,
  unquotedPath,
  missingFlag,
  mistypedPath,
  offeredCommand,
  missingSudo,
];

const ROWS_AT_EACH_END = 100;
const MAX_ROW_LENGTH = 1000;

/** A repair that follows from the command, its output and the files. It runs nothing. */
export async function repairByRule(
  record: CommandRecord,
  facts: ShellFacts,
  isRoot = process.geteuid?.() === 0,
): Promise<Repair | undefined> {
  const { exitCode, output, outputSeen } = record;
  const text = remainderOf(record, facts);
  const asBash = facts.program === 'fish' ? fishAsBash(text) : text;
  // Aliases stay unexpanded, and the length must hold, since words are replaced by their place in the text.
  const line = parseCommandLine(asBash.length === text.length ? asBash : text);
  if (line.errors.length > 0) return undefined;
  const commands = line.commands.filter(({ name, context }) => name && !context.remote);
  const rows = outputSeen === 'missing' ? undefined : rowsOf(output);
  for (const rule of RULES) {
    const repair = await rule({ text, line, commands, exitCode, output: rows, facts, isRoot });
    if (!repair || repair.command === text || whyUnfit(repair.command)) continue;
    const { breach, omission } = departureOf(repair.command, record, facts);
    if (!breach && !omission) return repair;
  }
  return undefined;
}

function rowsOf(output: string): string[] {
  const rows = output.split('\n');
  rows.splice(ROWS_AT_EACH_END, Math.max(0, rows.length - 2 * ROWS_AT_EACH_END));
  return rows.map((row) => row.slice(0, MAX_ROW_LENGTH));
}
