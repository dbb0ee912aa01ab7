import { readFileSync } from 'node:fs';
import { createTwoFilesPatch } from 'diff';
import { counted } from '../core/quantities.js';
import { onDisk } from '../system/names.js';
import type { Assessment, Step } from './assess.js';
import { readCopy } from './copies.js';
import { merged, type Namer } from './describe.js';
import { byPath, described, type FileState, SMALL_FILE_BYTES, stateOf } from './file-state.js';
import { gitFolderOf, gitFoldersIn } from './git.js';
import { PathLooker } from './walk.js';

const MOST_EDITS = 2000;
const LONGEST_DIFF = 200_000;

/** From the saved state to the present one, which is what an undo would take back. */
export function unifiedDiff(assessments: Assessment[], name: Namer): string {
  const steps = merged(
    assessments.map(({ steps, record }) => steps.map((step) => ({ ...step, copies: record.folder }))),
  );
  let text = gitFoldersIn(steps)
    .map((folder) => `${name(folder)}: git's own state changed\n`)
    .join('');
  const files = steps.filter(({ path }) => !gitFolderOf(path)).sort(byPath);
  const looker = new PathLooker();
  for (const [index, step] of files.entries()) {
    if (text.length > LONGEST_DIFF) return `${text}... and ${counted(files.length - index, 'more path')}\n`;
    const stats = looker.statsAt(step.path);
    text += diffOfPath({ ...step, now: stats && described(step.path, stateOf(stats)) }, step.copies, name(step.path));
  }
  return text;
}

function diffOfPath({ path, before, now, keptContents }: Step, copies: string, name: string): string {
  const modes = before && now?.kind === before.kind && before.mode !== now.mode;
  const heading = modes ? `${name}: mode ${before.mode.toString(8)} -> ${now.mode.toString(8)}\n` : '';
  if (keptContents) return heading || `${name}: its time, owner or attributes changed\n`;
  const [was, is] = [inWords(before), inWords(now)];
  if (![before, now].every((entry) => !entry || entry.kind === 'file'))
    return was === is ? heading : `${name}: ${was} -> ${is}\n`;
  const oldText = textOf(before, (entry) => readCopy(copies, entry));
  const newText = textOf(now, () => readFileSync(onDisk(path)));
  if (oldText === undefined || newText === undefined) return `${heading}${name}: ${was} -> ${is}, not shown as text\n`;
  if (oldText === newText) return was === is ? heading : `${name}: ${was} -> ${is}\n`;
  const side = (prefix: string, entry: FileState | undefined): string =>
    entry ? `${prefix}/${name.replace(/^\//, '')}` : '/dev/null';
  const options = { context: 3, maxEditLength: before && now ? MOST_EDITS : Number.POSITIVE_INFINITY };
  const patch = createTwoFilesPatch(side('a', before), side('b', now), oldText, newText, undefined, undefined, options);
  return heading + (patch?.slice(patch.search(/^--- /m)) ?? `${name}: too many changes to show\n`);
}

export function inWords(entry: FileState | undefined): string {
  if (!entry) return 'nothing';
  if (entry.kind === 'file') return `file of ${counted(entry.size, 'byte')}`;
  return entry.kind === 'link' ? `link to ${entry.target}` : entry.kind;
}

export function textOf(entry: FileState | undefined, read: (entry: FileState) => Buffer): string | undefined {
  if (!entry) return '';
  try {
    const bytes = entry.size > SMALL_FILE_BYTES ? undefined : read(entry);
    return bytes && !bytes.includes(0) ? bytes.toString() : undefined;
  } catch {
    return undefined;
  }
}
