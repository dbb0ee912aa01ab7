import type { ShellFacts } from '../../core/shell.js';
import { fitted } from '../manual/search.js';
import type { CommandLine } from '../syntax/command.js';
import { MAX_LENGTH, parseCommandLine } from '../syntax/parse.js';
import type { PreflightFinding, Suspicion } from './finding.js';
import { fishAsBash } from './fish.js';
import { checkFlags } from './flags.js';
import { checkPlaceholders } from './placeholders.js';
import { lookUpProgram } from './programs.js';
import { checkSyntax } from './shell-syntax.js';
import { unquoted } from './unquoted.js';

export interface Preflight {
  /** What is surely wrong. */
  faults: PreflightFinding[];
  /** What may be wrong, each as one sentence. */
  doubts: string[];
}

const MAX_FINDINGS = 3;
const MAX_COMMANDS_CHECKED = 50;
const MAX_MESSAGE_BYTES = 160;
const MAX_HELP_BYTES = 500;

/** A line that branches may be written for several systems, with a part that is meant to fail or be skipped here. */
const BRANCHES = /\|\||(?:^|[;&(])\s*(?:if|case|switch|or)\s|\b(?:uname|OSTYPE)\b.*&&/m;

/** Checks a command against this machine, without running any of it. */
export async function preflight(command: string, facts: ShellFacts): Promise<Preflight> {
  if (command.length > MAX_LENGTH) return { faults: [], doubts: ['The command is too long to check.'] };
  const syntax = await checkSyntax(command, facts);
  const isFish = facts.program === 'fish';
  // An alias of fish is a function too, and its text is not bash.
  const line = isFish ? parseCommandLine(fishAsBash(command)) : parseCommandLine(command, facts.aliases);
  const known = isFish ? { ...facts, functions: new Set([...facts.functions, ...facts.aliases.keys()]) } : facts;
  const placeholders = checkPlaceholders(command, line, syntax.length === 0, facts);
  // A placeholder is often the cause of the other faults, and the better thing to report.
  if (placeholders.some(({ sure }) => sure)) return sorted(placeholders);
  if (syntax.length > 0 || line.errors.length > 0) return sorted([...syntax, ...placeholders]);

  const isHedged = BRANCHES.test(unquoted(command)) || (isFish && command.includes("\\'"));
  const found = await checkCommands(line, known);
  return sorted([...placeholders, ...found.map((one) => ({ ...one, sure: one.sure && !isHedged }))]);
}

async function checkCommands(line: CommandLine, facts: ShellFacts): Promise<Suspicion[]> {
  const suspicions: Suspicion[] = [];
  for (const command of line.commands.slice(0, MAX_COMMANDS_CHECKED)) {
    const { file, problem } = lookUpProgram(command, line, facts);
    if (problem) suspicions.push(problem);
    if (file) suspicions.push(...(await checkFlags(command, file, facts)));
  }
  return suspicions;
}

function sorted(suspicions: Suspicion[]): Preflight {
  const faults = new Map<string, PreflightFinding>();
  const doubts = new Set<string>();
  for (const { sure, help, ...rest } of suspicions) {
    const message = fitted(rest.message, MAX_MESSAGE_BYTES);
    if (sure) faults.set(message, help ? { message, help: fitted(help, MAX_HELP_BYTES) } : { message });
    else doubts.add(message);
  }
  return { faults: [...faults.values()].slice(0, MAX_FINDINGS), doubts: [...doubts].slice(0, MAX_FINDINGS) };
}
