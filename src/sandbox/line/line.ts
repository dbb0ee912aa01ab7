import { expand, realPathOf } from '../../command/effects/expand.js';
import { changesNothing, reachOf } from '../../command/effects/reach.js';
import { isBuiltin } from '../../command/preflight/builtins.js';
import { fishAsBash } from '../../command/preflight/fish.js';
import { type Call, callOf, programIn } from '../../command/risk/call.js';
import { firstSite } from '../../command/risk/site.js';
import type { CommandLine, Word } from '../../command/syntax/command.js';
import { parseCommandLine } from '../../command/syntax/parse.js';
import { homeFolder } from '../../config/paths.js';
import type { ShellFacts } from '../../core/shell.js';
import { Skip } from '../skip.js';
import { obstacleIn, usesMachineState } from './obstacles.js';
import { keepingErrors } from './shell-arguments.js';
import { isSecretVariable } from './variables.js';

/** What a rehearsal has to know of a line before it runs. */
export interface Line {
  /** What the shell is given. */
  text: string;
  programs: ReadonlySet<string>;
  /** The real paths that it names. Any others are found as it runs. */
  paths: string[];
  /** It runs something that may do anything, such as a script. */
  isOpen: boolean;
  /** Why its output would be the sandbox's own. Such a line changes no file. */
  falseOutput?: string;
}

const MAX_PATHS = 300;
const SINKS = /^\/dev\/(null|zero|full|u?random|std(in|out|err)|fd\/\d+)$/;
const SAME_INSIDE = /^\/proc\/(cpuinfo|meminfo|loadavg|uptime|version|stat)$/;
const SESSION_VARIABLES =
  /^([$!?_-]|PPID|BASHPID|SECONDS|HIST\w+|PS\d|COLUMNS|LINES|OLDPWD|TMUX\w*|PANEMATE_\w+|EDITOR|VISUAL|\w*PAGER|LANGUAGE|LC_ALL|fish_pid)$/;
const SET_BY_SHELLS =
  /^(PWD|RANDOM|REPLY|IFS|E?UID|HOST(NAME)?|OSTYPE|OPT(ARG|IND)|LINENO|PIPESTATUS|EPOCH\w+|(BASH|ZSH|FISH)\w*|pipestatus|status|argv|path|match|hostname|version)$/;
const SHELL_SETTERS =
  /^(cd|pushd|popd|export|unset|alias|unalias|set|shopt|setopt|unsetopt|umask|exit|logout|abbr|hash|rehash|clear)$/;

/** Throws a `Skip` for a line that needs what a sandbox cannot give. */
export function readLine(command: string, facts: ShellFacts): Line {
  const asWritten = parseCommandLine(command, facts.aliases);
  const asBash = facts.program === 'fish' && asWritten.errors.length > 0 ? fishAsBash(command) : command;
  const parsed = asBash === command ? asWritten : parseCommandLine(asBash, facts.aliases);
  if (parsed.cutShort) throw new Skip('it is too long to be checked');
  const calls = parsed.commands.flatMap((one) =>
    one.name ? callOf(programIn(one.name), one.args, one, firstSite()) : [],
  );
  const words = parsed.commands.flatMap(({ name, args, redirects, assignments }) => [
    ...(name?.text.includes('/') ? [name] : []),
    ...args,
    ...redirects.flatMap(({ effect, target }) => (effect === 'text' || effect === 'duplicate' ? [] : target)),
    ...assignments.flatMap(({ values }) => values),
  ]);
  const variables = variablesIn(parsed, words);
  const obstacle =
    calls.map(obstacleIn).find(Boolean) ??
    shellObstacle(parsed, calls, words, facts) ??
    variables.map((name) => variableObstacle(name, command, facts)).find(Boolean);
  if (obstacle) throw new Skip(obstacle);

  const reach = reachOf(asBash, facts);
  const named = words.flatMap((word) => pathsOf(word, facts));
  const state =
    calls.find(usesMachineState)?.program ??
    named.find((path) => /^\/(proc|sys|dev)(\/|$)/.test(path) && !SINKS.test(path) && !SAME_INSIDE.test(path)) ??
    variables
      .filter((name) => SESSION_VARIABLES.test(name) && !(/^[?!]$/.test(name) && calls.length > 1))
      .map((name) => `$${name}`)[0];
  if (state?.match(/^\/dev\/(tcp|udp)\//)) throw new Skip('it needs the network');
  if (state && !changesNothing(reach)) throw new Skip(`it uses ${state}, which is not the same in a sandbox`);
  const paths = [
    ...reach.paths.map(({ path }) => path),
    ...named.slice(0, MAX_PATHS).flatMap((path) => realPathOf(path) ?? []),
  ];
  return {
    text: asBash === command ? keepingErrors(command, parsed) : command,
    programs: new Set(calls.map(({ program }) => program)),
    paths: [...new Set(paths)].slice(0, MAX_PATHS),
    isOpen: reach.openIn.length > 0 || calls.some(({ program }) => program === 'git'),
    falseOutput: state && `${state} is not the same in a sandbox, so the output is left out`,
  };
}

function shellObstacle(parsed: CommandLine, calls: Call[], words: Word[], facts: ShellFacts): string | undefined {
  const isFunction = (name: string): boolean =>
    facts.functions.has(name) &&
    !parsed.functions.includes(name) &&
    !(facts.program === 'fish' && isBuiltin(name, 'fish'));
  const called = parsed.commands.find(
    ({ name, context }) => name && context.wrappers.every(runsInShell) && isFunction(name.text),
  );
  if (called) return `${called.name?.text} is a function of your shell`;
  if (parsed.commands.some(({ context }) => context.background) && !calls.some(({ program }) => program === 'wait'))
    return 'it leaves a program running';
  if (
    facts.program === 'bash' &&
    words.some(({ text, parts }) => text.includes('**') && parts.some(({ kind }) => kind === 'glob'))
  )
    return 'what ** means depends on the options of your shell';
  const setsShell = ({ program, words }: Call): boolean =>
    SHELL_SETTERS.test(program) && (words.length > 0 || !/^(set|umask|alias|export|shopt|setopt)$/.test(program));
  const hasRedirect = parsed.commands.some(({ redirects }) => redirects.length > 0);
  if (
    parsed.commands.length > 0 &&
    parsed.errors.length === 0 &&
    !hasRedirect &&
    calls.every((call) => setsShell(call) && call.program !== 'cd')
  )
    return 'it acts on your shell, not on files';
  return undefined;
}

const runsInShell = ({ program = '' }: CommandLine['commands'][number]): boolean =>
  /^(eval|time|and|or|not|begin|noglob)$/.test(program);

/** Those that the outer shell, or one that it starts, fills in. */
function variablesIn({ commands }: CommandLine, words: Word[]): string[] {
  const texts = commands.flatMap(({ name, context }) => [name ?? [], context.input.text ?? []].flat());
  const names = [...words, ...texts]
    .flatMap(({ parts }) => parts)
    .flatMap(
      (part) => ('name' in part && part.name) || (part.kind !== 'text' && /^\$([$!?_-])$/.exec(part.text)?.[1]) || [],
    );
  return [...new Set(names)];
}

function variableObstacle(name: string, command: string, { environment }: ShellFacts): string | undefined {
  const value = environment[name];
  if (value !== undefined) return isSecretVariable(name, value) ? `it uses the secret in $${name}` : undefined;
  if (!/^[a-z]\w*$/i.test(name) || SET_BY_SHELLS.test(name) || SESSION_VARIABLES.test(name)) return undefined;
  const isSetInLine = new RegExp(`(?<![\\w$]|\\$\\{[#!]?)${name}\\b|(^|[;&|]\\s*)(source|\\.|eval) `).test(command);
  return isSetInLine ? undefined : `$${name} is not exported, so its value is not known`;
}

function pathsOf(word: Word, { cwd, environment }: ShellFacts): string[] {
  const { paths, unknownIn } = expand(word, cwd, homeFolder(environment));
  return typeof unknownIn === 'string' ? [unknownIn] : paths;
}
