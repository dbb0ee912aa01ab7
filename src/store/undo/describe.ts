import { readFile } from 'node:fs/promises';
import { counted, shownPath } from '../../command/effects/wording.js';
import { scan } from './entries.js';
import { type Change, copyPath, type Entry, type LevelRecord } from './format.js';
import { gitDifferences } from './git-state.js';

const LARGEST_COMPARED = 1_000_000;
const MOST_EDITS = 2000;
const LONGEST_DIFF = 200_000;

/** What an undo will do: `restores 3 files, removes out.txt`. */
export function summarise({ scope, paths, git }: LevelRecord): string {
  const phrase = (verb: string, changes: Change[]): string[] => {
    const files = changes.filter(({ before, after }) => (before ?? after)?.kind !== 'folder');
    const [first, ...others] = files.length > 0 ? files : changes;
    if (!first) return [];
    const many = counted(others.length + 1, files.length > 0 ? 'file' : 'folder');
    return [`${verb} ${others.length > 0 ? many : shownPath(first.path, scope.cwd)}`];
  };
  const existed = paths.filter(({ before, after }) => before && !isOnlyUsed(before, after));
  return [
    ...phrase('restores', existed),
    ...phrase(
      'removes',
      paths.filter(({ before }) => !before),
    ),
    ...(git?.after ? [`sets back ${gitDifferences(git.before, git.after).join(' and ')}`] : []),
  ].join(', ');
}

function isOnlyUsed(before: Entry, after: Entry | undefined): boolean {
  return before.kind === 'folder' && after?.kind === 'folder' && before.mode === after.mode && !before.modeOnly;
}

/** From the saved state to the present one, which is what an undo would take back. */
export async function unifiedDiff(level: string, { scope, paths, git }: LevelRecord): Promise<string> {
  const entries = scan(scope.targets);
  let text = git?.after ? `git: changed ${gitDifferences(git.before, git.after).join(' and ')}\n` : '';
  for (const [index, change] of paths.entries()) {
    if (text.length > LONGEST_DIFF) return `${text}... and ${counted(paths.length - index, 'more path')}\n`;
    text += await diffOfPath(level, change, entries.get(change.path), shownPath(change.path, scope.cwd));
  }
  return text;
}

async function diffOfPath(
  level: string,
  { path, before }: Change,
  now: Entry | undefined,
  name: string,
): Promise<string> {
  const modes = before && now?.kind === before.kind && before.mode !== now.mode;
  const heading = modes ? `${name}: mode ${before.mode.toString(8)} -> ${now.mode.toString(8)}\n` : '';
  if (before?.modeOnly) return heading || `${name}: touched\n`;
  const [was, is] = [inWords(before), inWords(now)];
  if (![before, now].every((entry) => !entry || entry.kind === 'file')) {
    return was === is ? heading : `${name}: ${was} -> ${is}\n`;
  }
  const [oldText, newText] = await Promise.all([
    textOf(before, copyPath(level, before?.copy ?? -1)),
    textOf(now, path),
  ]);
  if (oldText === undefined || newText === undefined) return `${heading}${name}: ${was} -> ${is}, not shown as text\n`;
  if (oldText === newText) return was === is ? heading : `${name}: ${was} -> ${is}\n`;
  const { createTwoFilesPatch } = await import('diff');
  const side = (prefix: string, entry: Entry | undefined): string =>
    entry ? `${prefix}/${name.replace(/^\//, '')}` : '/dev/null';
  const options = { context: 3, maxEditLength: before && now ? MOST_EDITS : Number.POSITIVE_INFINITY };
  const patch = createTwoFilesPatch(side('a', before), side('b', now), oldText, newText, undefined, undefined, options);
  return heading + (patch?.slice(patch.search(/^--- /m)) ?? `${name}: too many changes to show\n`);
}

function inWords(entry: Entry | undefined): string {
  if (!entry) return 'nothing';
  if (entry.kind === 'file') return `file of ${counted(entry.size, 'byte')}`;
  return entry.kind === 'link' ? `link to ${entry.target}` : entry.kind;
}

async function textOf(entry: Entry | undefined, path: string): Promise<string | undefined> {
  if (!entry) return '';
  const bytes = entry.size > LARGEST_COMPARED ? undefined : await readFile(path).catch(() => undefined);
  return bytes && !bytes.includes(0) ? bytes.toString() : undefined;
}
