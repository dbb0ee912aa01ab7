// Tells a command that is wrong from one that works and brings bad news. In doubt it is no fault.
import { existsSync } from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import { fishAsBash } from '../command/preflight/fish.js';
import { unquoted } from '../command/preflight/unquoted.js';
import type { SimpleCommand, Word } from '../command/syntax/command.js';
import { parseCommandLine } from '../command/syntax/parse.js';
import type { Rehearsed } from '../core/rehearsal.js';
import type { ShellFacts } from '../core/shell.js';
import * as signs from './fault-signs.js';

interface Trial extends Rehearsed {
  commands: SimpleCommand[];
}

const MAX_LINES = 200;
const MAX_LINE_LENGTH = 400;
/** A program that rejects its arguments says so before all else, or just after its usage. */
const OPENING_LINES = 8;

/** The line of the output that tells of a bad flag, a missing file or program, or a syntax error in the command itself. */
export function faultOf(command: string, rehearsed: Rehearsed, aliases?: ShellFacts['aliases']): string | undefined {
  const bare = unquoted(command);
  const hasFailed = Boolean(rehearsed.exitCode);
  // A line with a fallback expects a part to fail.
  const hasFallback = signs.FALLBACK.test(bare);
  if (hasFallback && !hasFailed) return undefined;

  const trial = { ...rehearsed, commands: commandsOf(command, aliases) };
  const suspects = trial.commands.filter((one, index, all) => {
    const isLast = index === all.length - 1;
    const { fedBy, inLoop, captured } = one.context;
    const hasSucceeded = isLast && !hasFailed && !fedBy && !inLoop && !captured;
    return !hasSucceeded && (isLast || !hasFallback);
  });
  const lines = complaintsIn(rehearsed, signs.MERGES_STREAMS.test(bare));
  const found = lines.find(
    (line, index) =>
      isShellsComplaint(line, suspects, trial) ||
      suspects.some((suspect) => isComplaintOf(suspect, lines, index, trial)),
  );
  return found?.replace(signs.SHELL_SPEAKS, '').trim();
}

function commandsOf(command: string, aliases: ShellFacts['aliases'] | undefined): SimpleCommand[] {
  const line = parseCommandLine(command, aliases);
  return (line.errors.length > 0 ? parseCommandLine(fishAsBash(command), aliases) : line).commands;
}

/** After `2>&1` only the start of the output counts, since the rest may be a log that quotes errors. */
function complaintsIn({ errors, output }: Rehearsed, isMerged: boolean): string[] {
  return [...errors.split('\n', MAX_LINES), ...(isMerged ? output.split('\n', 1) : [])]
    .map((line) => line.slice(0, MAX_LINE_LENGTH).trimEnd())
    .filter(Boolean);
}

function isShellsComplaint(line: string, suspects: SimpleCommand[], trial: Trial): boolean {
  const said = line.replace(signs.SHELL_SPEAKS, '');
  if (said === line || signs.LOOKS_FOR_PROGRAM.test(said)) return false;
  const words = suspects.flatMap(({ name, redirects }) => [name ?? [], redirects.map(({ target }) => target)].flat());
  // 127 says "no such program" in every language.
  if (signs.MISSING.test(said) || signs.NO_PROGRAM.test(said) || trial.exitCode === 127) {
    if (words.some((word) => isNamedAsMissing(word, said, trial))) return true;
  }
  if (signs.NO_MATCH.test(said)) return suspects.some(({ args }) => hasPatternForProgram(args, said));
  // The shell that a script starts speaks with the same voice.
  return signs.SHELL_SYNTAX.test(said) && !trial.commands.some(runsScript);
}

function isComplaintOf(suspect: SimpleCommand, lines: string[], index: number, trial: Trial): boolean {
  const { program, args } = suspect;
  const line = lines[index] ?? '';
  if (!program || signs.WARNS.test(line)) return false;
  const own = signs.OWN_WORDS.filter(({ programs }) => programs.test(program));
  const fits = ({ says, after }: signs.OwnWords): boolean => {
    const match = after?.test(lines[0] ?? '') === false ? null : says.exec(line);
    const subject = match?.groups?.subject;
    return match !== null && (subject === undefined || args.some((word) => isNamedAsMissing(word, subject, trial)));
  };
  if (own.some(fits)) return true;

  const said = saidBy(program, line);
  if (signs.BAD_FLAG.test(line) && (said !== undefined || index < OPENING_LINES) && namesFlag(line, args)) return true;
  if (runsScript(suspect)) return false;
  // An empty list of files leaves a sound command with no operand.
  const isComplete = !suspect.context.fedBy && args.every(({ value }) => value !== undefined);
  const usage = lines.slice(index + 1, index + 3).find((next) => showsUsage(program, next));
  const wantsUsage = args.length === 0 || args.some(({ text }) => signs.ASKS_FOR_HELP.test(text));
  if (said === undefined)
    return isComplete && !wantsUsage && index === 0 && (showsUsage(program, line) || usage !== undefined);
  if (signs.MISSING.test(said)) return missesFile(suspect, said, trial);
  if (signs.NO_OPERAND.test(said)) return isComplete;
  if (signs.MISUSE.test(said) || (usage && isComplete)) return true;
  const value = signs.BAD_VALUE.exec(said)?.groups?.value;
  return value !== undefined && args.some(({ text }) => text.includes(value));
}

/** The rest of a line that starts with the program's name. A builtin's comes after the shell's. */
function saidBy(program: string, line: string): string | undefined {
  const [, speaker = '', said] = /^([^\s:]+):(?:\d+:)? +(.*)$/.exec(line.replace(signs.SHELL_SPEAKS, '')) ?? [];
  return basename(speaker) === program && !signs.SCRIPT_LINE.test(said ?? '') ? said : undefined;
}

/** GNU's pointer to `--help` reads the same in every language. */
function showsUsage(program: string, line: string): boolean {
  return line.includes(`${program} --help`) || line.toLowerCase().startsWith(`usage: ${program} `);
}

function namesFlag(line: string, args: Word[]): boolean {
  const letter = /(?:option -- ['‘]?|switch `)(\w)/.exec(line)?.[1];
  return args.some(({ text }) => {
    if (!/^-./.test(text)) return false;
    const flag = text.replace(/=.*/s, '');
    return letter ? text.includes(letter) : mentions(line, flag) || mentions(line, flag.replace(/^--/, ''));
  });
}

function missesFile(suspect: SimpleCommand, said: string, trial: Trial): boolean {
  const { program = '', args, context } = suspect;
  const hasPrinted = trial.output.length > trial.errors.length;
  // `rm old; make` clears the way, and `ls a b c` asks which are there.
  if ((signs.CLEARS.test(program) && !trial.exitCode && !context.fedBy) || (program === 'ls' && hasPrinted)) {
    return false;
  }
  const started = trial.commands.filter((other) => other.context.wrappers.at(-1) === suspect);
  const words = [...args, ...started.flatMap(({ name }) => name ?? [])];
  return words.some((word) => isNamedAsMissing(word, said, trial));
}

/** A glob that matches nothing is an answer. So is a file that the line has removed, or that only the sandbox hides. */
function isNamedAsMissing({ value, parts }: Word, said: string, { changes }: Trial): boolean {
  const tail = parts.at(-1);
  const isPath = parts.length === 2 && tail?.kind === 'text' && /^(tilde|variable)$/.test(parts[0]?.kind ?? '');
  const name = (isPath ? tail.text : value)?.replace(/^-[\w-]+=/, '');
  if (!name || name.startsWith('-') || !(isPath ? said.includes(name) : mentions(said, name))) return false;
  const isRemoved = changes.some(({ path, kind }) => kind === 'deleted' && path.split('/').includes(basename(name)));
  return !isRemoved && !(!isPath && isAbsolute(name) && existsSync(name));
}

/** zsh and fish stop at `find -name *.c`, where the pattern was meant for the program. */
function hasPatternForProgram(args: Word[], said: string): boolean {
  return args.some(
    ({ text }, index) =>
      said.includes(text) && (signs.TAKES_PATTERN.test(args[index - 1]?.text ?? '') || /^--[\w-]+=/.test(text)),
  );
}

function runsScript({ name, program = '', wraps }: SimpleCommand): boolean {
  const isOwnFile = /^(?!\/(usr\/)?s?bin\/).*\//.test(name?.text ?? '');
  return !wraps && (isOwnFile || signs.RUNS_SCRIPTS.test(program));
}

/** As a whole word, or at the end of a path. */
function mentions(line: string, word: string): boolean {
  const escaped = word.replace(/[^\w\s]/g, (mark) => (mark.charCodeAt(0) < 128 ? `\\${mark}` : mark));
  return new RegExp(`(?:^|[\\s'"\`‘“„«»=/])${escaped}(?:$|[\\s'"\`’”“«»:,=]|\\.(?:\\s|$))`).test(line);
}
