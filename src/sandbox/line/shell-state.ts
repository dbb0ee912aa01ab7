// What a line needs of the user's own shell, which a new one in a sandbox does not have.
import type { Call } from '../../command/risk/call.js';
import type { CommandLine, SimpleCommand, Word } from '../../command/syntax/command.js';
import type { ShellFacts } from '../../core/shell.js';
import { onlyShowsShell } from './obstacles.js';
import { isSecretVariable } from './variables.js';

/** These have other values in a rehearsal. */
const OF_SESSION =
  /^([$_-]|PPID|BASHPID|SECONDS|HIST\w+|PS\d|COLUMNS|LINES|OLDPWD|TMUX\w*|PANEMATE_\w+|EDITOR|VISUAL|\w*PAGER|LANGUAGE|LC_ALL|fish_pid)$/;
const OF_LAST_COMMAND = /^([?!]|status|PIPESTATUS|pipestatus)$/;
const SET_BY_SHELLS =
  /^(PWD|RANDOM|REPLY|IFS|E?UID|HOST(NAME)?|OSTYPE|OPT(ARG|IND)|LINENO|EPOCH\w+|(BASH|ZSH|FISH)\w*|argv|path|match|hostname|version)$/;
const SETTERS =
  /^(pushd|popd|export|unset|alias|unalias|set|shopt|setopt|unsetopt|umask|exit|logout|abbr|rehash|clear)$/;
const SHOWS_WHEN_BARE = /^(set|alias|export|shopt|setopt)$/;
const RUNS_IN_SHELL = /^(eval|time|and|or|not|begin|noglob)$/;

export interface Parsed extends CommandLine {
  source: string;
  calls: Call[];
  /** All that may be expanded. */
  words: Word[];
}

export function needOfShell(line: Parsed, facts: ShellFacts): string | undefined {
  const { commands, calls, words, doubts } = line;
  const called = commands.find((command) => isFunctionCall(command, line, facts));
  if (called) return `${called.name?.text} is a function of your shell`;
  if (commands.some(({ context }) => context.background) && !calls.some(({ program }) => program === 'wait'))
    return 'it leaves a program running';
  const hasDoubleStar = ({ text, parts }: Word): boolean =>
    text.includes('**') && parts.some(({ kind }) => kind === 'glob');
  if (facts.program === 'bash' && words.some(hasDoubleStar))
    return 'what ** means depends on the options of your shell';
  const alias = doubts.find((doubt) => doubt.includes('global alias'));
  if (alias) return `it ${alias}`;
  if (onlySetsShell(line)) return 'it acts on your shell, not on files';
  return variablesIn(line)
    .map((name) => needOfVariable(name, line.source, facts))
    .find(Boolean);
}

/** A variable in the line whose value would be the rehearsal's own. */
export function sessionVariableIn(line: Parsed): string | undefined {
  const name = variablesIn(line).find(
    (one) => OF_SESSION.test(one) || (OF_LAST_COMMAND.test(one) && line.calls.length < 2),
  );
  return name && `$${name}`;
}

function isFunctionCall({ name, context }: SimpleCommand, { functions }: Parsed, facts: ShellFacts): boolean {
  if (
    !name ||
    functions.includes(name.text) ||
    !context.wrappers.every(({ program = '' }) => RUNS_IN_SHELL.test(program))
  )
    return false;
  return facts.functions.has(name.text) || `BASH_FUNC_${name.text}%%` in facts.environment;
}

function onlySetsShell({ commands, calls, errors }: Parsed): boolean {
  const sets = (call: Call): boolean =>
    SETTERS.test(call.program) &&
    !onlyShowsShell(call) &&
    (call.words.length > 0 || !SHOWS_WHEN_BARE.test(call.program));
  return (
    commands.length > 0 &&
    errors.length === 0 &&
    commands.every(({ redirects }) => redirects.length === 0) &&
    calls.every(sets)
  );
}

function variablesIn({ commands, words }: Parsed): string[] {
  const others = commands.flatMap(({ name, context }) => [name ?? [], context.input.text ?? []].flat());
  const names = [...words, ...others]
    .flatMap(({ parts }) => parts)
    .flatMap(
      (part) => ('name' in part && part.name) || (part.kind !== 'text' && /^\$([$!?_-])$/.exec(part.text)?.[1]) || [],
    );
  return [...new Set(names)];
}

function needOfVariable(name: string, source: string, { environment }: ShellFacts): string | undefined {
  const value = environment[name];
  if (value !== undefined) return isSecretVariable(name, value) ? `it uses the secret in $${name}` : undefined;
  if (!/^[a-z]\w*$/i.test(name) || [SET_BY_SHELLS, OF_SESSION, OF_LAST_COMMAND].some((known) => known.test(name)))
    return undefined;
  // Any mention but an expansion may set it, as in `read name`.
  const isSetInLine = new RegExp(`(?<![\\w$]|\\$\\{[#!]?)${name}\\b|(^|[;&|]\\s*)(source|\\.|eval) `).test(source);
  return isSetInLine ? undefined : `$${name} is not exported, so its value is not known`;
}
