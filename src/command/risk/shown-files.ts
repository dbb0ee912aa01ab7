import { join } from 'node:path';
import type { ShellFacts } from '../../core/shell.js';
import { targetStats } from '../../system/names.js';
import type { Word, WordPart } from '../syntax/command.js';
import { parseCommandLine } from '../syntax/parse.js';
import { plainWord, wordOf } from '../syntax/word.js';
import { type Call, callOf, programIn } from './call.js';
import { FILE_ROLES, inputs, SEARCHERS } from './file-roles.js';
import { brief } from './finding.js';
import { privateFileInGit } from './git-contents.js';
import { filesAt, hasGlob, kernelPath } from './glob.js';
import { isOpaque } from './origins.js';
import { privateStateShown } from './private-state.js';
import { argumentsOf } from './rate-line.js';
import { isOn } from './rule.js';
import { effectsOfScript } from './scripts/embedded.js';
import { firstSite, pathOf, rawPathOf, type Site, SiteTracker } from './site.js';
import { hiddenInSweep, isSweep, sweepsOf } from './sweep.js';
import { readingsOf, variablesOf } from './variables.js';
import { type ReadExtent, type Shown, Visibility, WHY_HIDDEN } from './visibility.js';

type Look = [word: Word, reach: ReadExtent];

const UNFORESEEN: Shown = { hidden: 'outside', reason: 'may read outside the project' };
const GIT_PATIENCE_MS = 1500;
const isPrivate = ({ hidden }: Shown): boolean => hidden !== 'outside';
const HERE = plainWord('.');
const orHere = (words: Word[]): Word[] => (words.length > 0 ? words : [HERE]);
const operandsOrHere = ({ args }: Call): Word[] => orHere(args.operands);
const withReach = (words: Word[], reach: ReadExtent): Look[] => words.map((word) => [word, reach]);

/** What programs show beside the contents that `FILE_ROLES` knows of. */
const LOOKS: [on: string, looks: (call: Call) => Look[]][] = [
  [
    'ls|dir|vdir|eza|exa|lsd',
    (call) => withReach(operandsOrHere(call), call.args.has('-R --recursive -T --tree') ? 'tree' : 'names'),
  ],
  ['tree|dust', (call) => withReach(operandsOrHere(call), 'tree')],
  ['du', (call) => (call.args.has('-s --summarize') ? [] : withReach(operandsOrHere(call), 'tree'))],
  ['find', ({ args }) => withReach(orHere(args.operands.filter(({ text }) => !/^[!(),;+]$/.test(text))), 'tree')],
  ['fd', ({ args }) => withReach(orHere(args.operands.slice(1)), 'tree')],
  ['sed|awk', (call) => withReach((effectsOfScript(call)?.reads ?? []).map(plainWord), 'file')],
  ['locate|plocate', () => [[plainWord('/'), 'tree']]],
  // A count or a list of matches tells of the contents too.
  [SEARCHERS, (call) => withReach(isSweep(call) ? orHere(inputs(call)) : inputs(call), 'file')],
  ['git', ({ leading }) => withReach(leading.valuesOf('-C --git-dir --work-tree'), 'tree')],
  ['tar', ({ args }) => withReach(args.has('-t --list') ? args.valuesOf('-f --file') : [], 'file')],
  [
    'unzip|zipinfo|7z|unrar|pdfinfo|mediainfo|identify|readelf|nm|otool',
    ({ args }) => withReach(args.operands, 'file'),
  ],
  [
    'man',
    ({ args }) =>
      withReach(
        args.operands.filter(({ text }) => text.includes('/')),
        'file',
      ),
  ],
];

/** Their output is paths that this check has seen already, as their own arguments. */
const PATH_SOURCES = /^(find|fd|ls|grep|rg|git|pwd|head|tail|sort|uniq)$/;

/** The most private thing that a line would show. It looks at this machine's files, and runs nothing but git. */
export async function hiddenFileShown(
  command: string,
  facts: ShellFacts,
  mayRunGit = true,
): Promise<Shown | undefined> {
  const line = parseCommandLine(command, facts.aliases);
  const visibility = new Visibility(facts.cwd, facts.environment);
  const variables = variablesOf(line);
  const start = firstSite(facts);
  const tracker = new SiteTracker(start);
  const found: Shown[] = [];
  const deadline = performance.now() + GIT_PATIENCE_MS;
  for (const command of line.commands.filter(({ context }) => !context.remote)) {
    const site = tracker.siteOf(command);
    const read = (words: Word[]): Word[][] => readingsOf(words, command, variables, facts.environment);
    const readings = command.name ? read([command.name, ...argumentsOf(command)]) : [];
    const calls = readings.map(([name, ...words]) => callOf(name ? programIn(name) : '', words, command, site));
    const redirected = command.redirects.flatMap(({ effect, target }) => (effect === 'read' ? read([target])[0] : []));
    const patterns = [...command.args, ...command.assignments.flatMap(({ values }) => values)];
    const looks = [
      ...withReach(
        redirected.flatMap((word) => word ?? []),
        'file',
      ),
      ...calls.flatMap(looksOf),
      ...read(patterns).flat().flatMap(listedByGlob),
    ];
    found.push(
      ...looks.flatMap((look) => judge(look, site, visibility)),
      ...calls.flatMap((call) => leavesProject(call, visibility)),
      ...calls.flatMap((call) => sweeps(call, visibility)),
      ...calls.flatMap(privateStateShown),
    );
    for (const call of mayRunGit ? calls : []) {
      const shown = found.some(isPrivate) ? undefined : await privateFileInGit(call, visibility, deadline);
      if (shown) found.push(shown);
    }
    tracker.follow(
      command,
      readings.map((words) => words.slice(1)),
    );
  }
  if (start.budget.isSpent) found.push(UNFORESEEN);
  return found.find(isPrivate) ?? found[0];
}

function looksOf(call: Call): Look[] {
  const printed = FILE_ROLES.filter(({ on, verb }) => verb === 'prints' && !isOn(SEARCHERS, call) && isOn(on, call));
  return [
    ...printed.flatMap(({ exposes }) => withReach(exposes?.(call) ?? [], 'file')),
    ...LOOKS.flatMap(([on, looks]) => (isOn(on, call) ? looks(call) : [])),
  ];
}

/** The shell lists a folder for each glob, and any program may print the names. */
function listedByGlob({ parts }: Word): Look[] {
  const last = parts.findLastIndex(({ kind }) => kind === 'glob');
  const slash = parts.slice(0, Math.max(last, 0)).findLastIndex(({ text }) => text.includes('/'));
  const end = parts[slash];
  if (last < 0) return [];
  if (!end) return [[HERE, 'names']];
  const folder = end.kind === 'text' ? { ...end, text: end.text.slice(0, end.text.lastIndexOf('/') + 1) } : end;
  return [[wordOf([...parts.slice(0, slash), folder]), 'names']];
}

function judge([word, reach]: Look, site: Site, visibility: Visibility): Shown[] {
  if (word.parts[0]?.kind === 'pipe') return [];
  if (word.parts.some(isUnforeseen)) return [UNFORESEEN];
  return pathsOf(word, site).flatMap((path) => {
    const isFolder = targetStats(path)?.isDirectory();
    const extent = isFolder ? (reach === 'names' ? reach : 'tree') : 'file';
    const hidden = visibility.whyHidden(path, extent);
    // Listing a file shows only the name that was given.
    if (!hidden || (!isFolder && reach !== 'file' && hidden !== 'outside')) return [];
    return [{ hidden, reason: `reads ${brief(kernelPath(path))}, which ${WHY_HIDDEN[hidden]}` }];
  });
}

function isUnforeseen(part: WordPart): boolean {
  if (part.kind === 'variable') return part.name !== 'HOME' && part.name !== 'PWD';
  if (part.kind === 'tilde') return part.user === '-';
  if (part.kind !== 'output') return part.kind === 'unknown';
  return isOpaque(part) || !part.commands.every(({ program = '' }) => PATH_SOURCES.test(program));
}

/** Only those that exist: a word that names nothing is a pattern, a revision or a flag's value. */
function pathsOf(word: Word, site: Site): string[] {
  return site.folders.flatMap((folder) => {
    const path = rawPathOf(word, site, folder);
    const matches = hasGlob(path) && word.value === undefined ? filesAt(path, site.budget) : [];
    return [...(targetStats(path) ? [path] : []), ...matches];
  });
}

/** The next call's project is wherever the shell then is, so leaving this one is like reading there. */
function leavesProject({ program, args, site }: Call, visibility: Visibility): Shown[] {
  if (!/^(cd|pushd|popd)$/.test(program)) return [];
  const [target] = args.operands;
  const isSearched = target && !/^(\.\.?(\/|$)|[/~])/.test(target.text);
  const folders = [...site.folders, ...(isSearched ? searchedByCd(site) : [])];
  const reached = target && !target.parts.some(isUnforeseen) ? folders.map((at) => pathOf(target, site, at)) : [];
  const existing = reached.filter((path) => targetStats(path));
  const stays = existing.length > 0 && existing.every((path) => !visibility.whyHidden(path, 'tree'));
  return stays ? [] : [{ hidden: 'outside', reason: `${existing.length > 0 ? 'leaves' : 'may leave'} the project` }];
}

function searchedByCd({ facts }: Site): string[] {
  const folders = facts?.cdPath ?? facts?.environment.CDPATH?.split(':') ?? [];
  return folders.map((folder) => (folder.startsWith('/') ? folder : join(facts?.cwd ?? '/', folder)));
}

function sweeps(call: Call, visibility: Visibility): Shown[] {
  const files = looksOf(call).flatMap(([word, reach]) => (reach === 'file' ? word : []));
  return sweepsOf(call, files).flatMap((sweep) =>
    sweep.roots
      .flatMap((word) => pathsOf(word, call.site))
      .flatMap((root) => hiddenInSweep(kernelPath(root), sweep, call, visibility) ?? []),
  );
}
