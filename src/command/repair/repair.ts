import type { CommandRecord, ShellFacts } from '../../core/shell.js';
import { fishAsBash } from '../preflight/fish.js';
import type { SimpleCommand } from '../syntax/command.js';
import { parseCommandLine } from '../syntax/parse.js';
import { whyUnfit } from '../unfit.js';
import { departureOf } from './departure.js';
import type { FailedLine, Repair } from './failed-line.js';
import { folderForFile, meantFolder, missingFolder, missingParent } from './folders.js';
import { joinedRemote, mistypedGitName } from './git-names.js';
import { flagOrSubcommand, mistypedFlag, splitFlag } from './known-flag.js';
import {
  mistypedChoice,
  mistypedCompletion,
  mistypedSubcommand,
  mistypedTask,
  respacedSubcommand,
} from './known-word.js';
import { offeredCommand, offeredPackage } from './offered-command.js';
import { offeredFlag } from './offered-flag.js';
import { offeredWord } from './offered-word.js';
import { lateFlag, swappedOperands } from './order.js';
import { mistypedPath, unquotedPath } from './path.js';
import { missingExecuteBit, missingSudo, needlessSudo, unsourcedScript } from './permission.js';
import { doubledWords, misplacedSpace, mistypedProgram, programOffSudosPath } from './program.js';
import { missingQuotes, openQuote, unquotedText } from './quotes.js';
import { remainderOf } from './remainder.js';
import { knownRemedy } from './remedies.js';
import { missingSpace, shiftedSpace } from './spaces.js';
import { backslashedPath, otherLayout, pastedPrompt, spacedAssignment, typesetSigns } from './typing.js';

type Answer = Repair | undefined | Promise<Repair | undefined>;
type Rule = (failed: FailedLine) => Answer;

/** These need no line that parses. */
const TEXT_RULES: Rule[] = [
  pastedPrompt,
  typesetSigns,
  otherLayout,
  missingQuotes,
  openQuote,
  backslashedPath,
  spacedAssignment,
];

/** The surest first. */
const RULES: Rule[] = [
  ...TEXT_RULES,
  ...[doubledWords, misplacedSpace, shiftedSpace, programOffSudosPath].map(onEachCommand),
  mistypedProgram,
  onEachCommand(missingSpace),
  unsourcedScript,
  missingExecuteBit,
  ...[mistypedTask, respacedSubcommand, offeredWord, joinedRemote, mistypedGitName, lateFlag].map(onEachCommand),
  unquotedPath,
  ...[folderForFile, splitFlag].map(onEachCommand),
  mistypedPath,
  ...[flagOrSubcommand, mistypedSubcommand, mistypedFlag, mistypedChoice, mistypedCompletion, swappedOperands].map(
    onEachCommand,
  ),
  ...[missingParent, meantFolder, missingFolder, unquotedText, knownRemedy].map(onEachCommand),
  onEachCommand(offeredPackage),
  offeredCommand,
  missingSudo,
  ...[needlessSudo, offeredFlag].map(onEachCommand),
];

const ROWS_AT_EACH_END = 100;
const MAX_ROW_LENGTH = 1000;
/** What a program puts before every row of its error. */
const MARGIN = /^(?:npm (?:error|ERR!)|hint:|\[ERROR\]| ?[▸›!] {3}(?= ))(?: |$)/;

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
  const commands = line.commands.filter(({ name, context }) => name && !context.remote);
  const rows = outputSeen === 'missing' ? undefined : rowsOf(output);
  for (const rule of line.errors.length > 0 ? TEXT_RULES : RULES) {
    const repair = await rule({ text, line, commands, exitCode, output: rows, facts, isRoot });
    if (!repair || repair.command === text || whyUnfit(repair.command)) continue;
    // A line that was misread has no words to compare.
    const isRespaced = repair.command.replaceAll(' ', '') === text.replaceAll(' ', '');
    const { breach, omission } =
      isRespaced || TEXT_RULES.includes(rule) ? {} : departureOf(repair.command, record, facts);
    if (!breach && !omission) return repair;
  }
  return undefined;
}

function onEachCommand(rule: (command: SimpleCommand, failed: FailedLine) => Answer): Rule {
  return async (failed) => {
    for (const command of failed.commands.filter(({ wraps }) => !wraps)) {
      const repair = await rule(command, failed);
      if (repair) return repair;
    }
    return undefined;
  };
}

function rowsOf(output: string): string[] {
  const rows = output.split('\n');
  rows.splice(ROWS_AT_EACH_END, Math.max(0, rows.length - 2 * ROWS_AT_EACH_END));
  return rows.map((row) => row.slice(0, MAX_ROW_LENGTH).replace(MARGIN, ''));
}
