import { expand, realPathOf } from '../../command/effects/expand.js';
import { changesNothing, reachOf } from '../../command/effects/reach.js';
import { fishAsBash } from '../../command/preflight/fish.js';
import { unquoted } from '../../command/preflight/unquoted.js';
import { callOf, programIn } from '../../command/risk/call.js';
import { firstSite } from '../../command/risk/site.js';
import type { Word } from '../../command/syntax/command.js';
import { parseCommandLine } from '../../command/syntax/parse.js';
import { homeFolder } from '../../config/paths.js';
import type { ShellFacts } from '../../core/shell.js';
import { Skip } from '../skip.js';
import { KERNEL_FOLDERS } from '../view/survey.js';
import { obstacleIn, onlyShowsShell, showsOwners, usesMachineState } from './obstacles.js';
import { needOfShell, type Parsed, sessionVariableIn } from './shell-state.js';

/** What a rehearsal has to know of a line before it runs. */
export interface Line {
  programs: ReadonlySet<string>;
  /** The real paths that it names. Any others are found as it runs. */
  paths: string[];
  /** It runs something that may do anything, such as a script. */
  isOpen: boolean;
  /** It searches the text of files, and changes none. */
  onlySearches: boolean;
  /** It copies, moves or packs files, so which files it changes does not depend on their text. */
  onlyCopies: boolean;
  /** Its errors may come on its output. */
  mixesStreams: boolean;
  showsOwners: boolean;
  /** Why its output would be the sandbox's own. Such a line changes no file. */
  falseOutput?: string;
}

const SEARCHERS = /^([efr]?grep|rg|ag|ack)$/;
const COPIERS = /^(tar|zip|cp|mv|rsync|mkdir|cd|date)$/;
const MAX_PATHS = 300;
const ANY_NAME = '\ue000';
const SAME_INSIDE =
  /^\/dev\/(null|zero|full|u?random|std(in|out|err)|fd\/\d+)$|^\/proc\/(cpuinfo|meminfo|loadavg|uptime|version|stat)$/;

/** Throws a `Skip` for a line that needs what a sandbox cannot give. */
export function readLine(command: string, facts: ShellFacts): Line {
  const parsed = parse(command, facts);
  const { calls, words } = parsed;
  if (parsed.cutShort) throw new Skip('it is too long to be checked');
  const obstacle = calls.map(obstacleIn).find(Boolean) ?? needOfShell(parsed, facts);
  if (obstacle) throw new Skip(obstacle);

  const named = words.flatMap((word) => pathsOf(word, facts));
  if (named.some((path) => /^\/dev\/(tcp|udp)\//.test(path))) throw new Skip('it needs the network');
  const reach = reachOf(simplified(parsed), facts);
  const state =
    calls.find(usesMachineState)?.program ??
    named.find((path) => KERNEL_FOLDERS.test(path) && !SAME_INSIDE.test(path)) ??
    sessionVariableIn(parsed);
  if (state && !changesNothing(reach)) throw new Skip(`it uses ${state}, which is not the same in a sandbox`);

  const paths = [
    ...reach.paths.map(({ path }) => path),
    ...named.slice(0, MAX_PATHS).flatMap((path) => realPathOf(path) ?? []),
  ];
  const programs = new Set(calls.map(({ program }) => program));
  return {
    programs,
    paths: [...new Set(paths)]
      .filter((path) => !KERNEL_FOLDERS.test(path) && !path.includes(ANY_NAME))
      .slice(0, MAX_PATHS),
    isOpen: reach.openIn.length > 0 || programs.has('git'),
    onlySearches: changesNothing(reach) && calls.some(({ program }) => SEARCHERS.test(program)),
    onlyCopies: calls.every(({ program }) => COPIERS.test(program)),
    mixesStreams: reach.openIn.length > 0 || /2>&1|\|&/.test(unquoted(command)),
    showsOwners: calls.some(showsOwners),
    falseOutput: state && `${state} is not the same in a sandbox, so the output is left out`,
  };
}

function parse(command: string, { program, aliases }: ShellFacts): Parsed {
  const asWritten = parseCommandLine(command, aliases);
  const source = program === 'fish' && asWritten.errors.length > 0 ? fishAsBash(command) : command;
  const line = source === command ? asWritten : parseCommandLine(source, aliases);
  const calls = line.commands.flatMap((one) =>
    one.name ? callOf(programIn(one.name), one.args, one, firstSite()) : [],
  );
  const words = line.commands.flatMap(({ name, args, redirects, assignments }) => [
    ...(name?.text.includes('/') ? [name] : []),
    ...args,
    ...redirects.flatMap(({ effect, target }) => (effect === 'text' || effect === 'duplicate' ? [] : target)),
    ...assignments.flatMap(({ values }) => values),
  ]);
  return { ...line, source, calls, words };
}

/** The line with `:` for what only prints, and with no pattern: to match one would read its whole folder. */
function simplified({ source, calls }: Parsed): string {
  const bare = unquoted(source);
  const spans = calls.filter(onlyShowsShell).flatMap(({ command }) => command.span ?? []);
  return spans
    .reduce((text, { start, end }) => text.slice(0, start) + ':'.padEnd(end - start) + text.slice(end), source)
    .replace(/(?<![$[{])[*?]/g, (sign: string, at: number) => (bare[at] === sign ? ANY_NAME : sign));
}

/** For a pattern, its folder. */
function pathsOf(word: Word, { cwd, environment }: ShellFacts): string[] {
  const { paths, unknownIn } = expand(word, cwd, homeFolder(environment), null);
  return typeof unknownIn === 'string' ? [unknownIn] : paths;
}
