import { posix } from 'node:path';
import type { ShellFacts } from '../../core/shell.js';
import { type Call, callOf, programIn } from '../risk/call.js';
import { fitsWildcard } from '../risk/glob.js';
import { effectsOfScript } from '../risk/scripts/embedded.js';
import { firstSite, pathOf } from '../risk/site.js';
import { readingsOf, variablesOf } from '../risk/variables.js';
import type { CommandLine, Word } from '../syntax/command.js';
import { type Flag, namesIn } from '../syntax/flags.js';
import { fragmentsOf, mayRunComments } from '../syntax/fragments.js';
import { parseCommandLine } from '../syntax/parse.js';

/** Spellings of one flag. Programs differ, so a deny may catch a little more than was meant. */
const SAME_FLAGS = [
  '-f --force --force-with-lease',
  '-r -R --recursive',
  '-i --in-place',
  '-a -A --all',
  '-d --delete',
  '-y --yes',
  '-g --global',
  '-v --volumes',
  '-n --namespace',
  '-X --request --method',
];

/** The first pattern that some command of the line fits, however that command is spelled. */
export function denyingPattern(source: string, patterns: readonly string[], facts?: ShellFacts): string | undefined {
  const calls = [facts?.aliases, ...(facts?.aliases.size ? [undefined] : [])].flatMap((aliases) => {
    const line = parseCommandLine(source, aliases);
    const isUnsure = line.errors.length + line.doubts.length > 0 || mayRunComments(line, facts?.program);
    return [line, ...(isUnsure ? fragmentsOf(source, aliases) : [])].flatMap((each) => callsIn(each, facts));
  });
  return patterns.find((pattern) => {
    const parts = callsIn(
      parseCommandLine(pattern),
      facts && { ...facts, environment: { HOME: facts.environment.HOME } },
    );
    return parts.length > 0 && parts.every((part) => calls.some((call) => fits(part, call)));
  });
}

function callsIn(line: CommandLine, facts?: ShellFacts): Call[] {
  const variables = variablesOf(line);
  const calls = line.commands.flatMap((command) =>
    (command.name
      ? readingsOf([command.name, ...command.args], command, variables, facts?.environment ?? {})
      : []
    ).flatMap(([name, ...words]) => (name ? callOf(programIn(name), words, command, firstSite(facts)) : [])),
  );
  const embedded = calls.flatMap((call) => effectsOfScript(call)?.runs ?? []);
  return [...calls, ...embedded.flatMap((inner) => callsIn(parseCommandLine(inner), facts))];
}

function fits(pattern: Call, call: Call): boolean {
  const wrappers = call.command.context.wrappers.map(({ program }) => program);
  return (
    fitsWildcard(pattern.program, call.program) &&
    pattern.command.context.wrappers.every(({ program }) => wrappers.includes(program)) &&
    pattern.args.flags.every((flag) => hasFlag(call, flag)) &&
    hasOperands(call, pattern)
  );
}

function hasFlag({ args }: Call, { name, value }: Flag): boolean {
  const names = SAME_FLAGS.find((group) => namesIn(group).includes(name)) ?? name;
  if (!value || !args.has(names)) return args.has(names);
  return [...args.valuesOf(names), ...args.operands].some(({ text }) => fitsWildcard(value.text, text));
}

/** In order, with any others between them. */
function hasOperands(call: Call, pattern: Call): boolean {
  const wanted = pattern.args.operands.filter(({ text }) => text !== '*');
  const asPath = (word: Word): string => pathOf(word, call.site);
  const isSame = (want: Word, word: Word): boolean =>
    fitsWildcard(posix.normalize(want.text), posix.normalize(word.text)) || fitsWildcard(asPath(want), asPath(word));
  // Only git's flags are known well enough to be sure which operand is the subcommand.
  if (
    call.program === 'git' &&
    pattern.program === 'git' &&
    !fitsWildcard(pattern.operands[0] ?? '*', call.operands[0] ?? '')
  )
    return false;
  let found = 0;
  for (const word of [
    ...call.args.operands,
    ...call.args.flags.flatMap((flag) => (call.program === 'git' ? [] : (flag.value ?? []))),
  ]) {
    const next = wanted[found];
    if (next && isSame(next, word)) found++;
  }
  return found === wanted.length;
}
