import { basename, dirname } from 'node:path';
import type { Reach } from '../../command/effects/reach.js';
import { guardOnFile } from '../../command/risk/writes.js';
import { editsOf, type FileEdit, type Proposal } from '../../core/approval.js';
import type { Environment, Place } from '../../core/shell.js';
import { loadTextFile, refuseIfTooLarge, requireWritable } from '../../files/text-file.js';
import { git } from '../../system/git.js';
import { encode, PLAIN_UTF8 } from '../../system/text.js';
import type { TurnScope } from '../scope.js';
import { environmentOf, type Located, locate } from './locate.js';
import { restoreForFile, restoreUnchangedLines } from './placeholders.js';
import type { Refusal, Review, SecondLook } from './review.js';
import { reviewUndo, type UndoReview } from './undo-review.js';

type EditProposal = Extract<Proposal, { kind: 'edit' | 'edits' }>;

interface FileReview {
  edit: FileEdit;
  cwd: string;
  isStale: boolean;
  isGuarded: boolean;
  isRoutine: boolean;
  /** The placeholders whose secrets are put back. */
  restored: string[];
  notes: string[];
}

const GIT_MS = 3000;

/** Whatever the tool said, the card gets each file that will be written, and the text that it has now. */
export async function reviewEdit(proposed: EditProposal, scope: TurnScope): Promise<Review | Refusal> {
  const { shell, openUndo } = scope;
  if (editsOf(proposed).some(({ at }) => at !== undefined))
    return (await import('./far-edit-review.js')).reviewFarEdit(editsOf(proposed), scope);
  const place = await shell.place();
  if (place.remote) return { refusal: "the shell is on another machine or account, so this machine's files are off" };
  const files: FileReview[] = [];
  for (const edit of editsOf(proposed)) {
    const file = await reviewFile(edit, place, scope);
    if ('refusal' in file) return file;
    files.push(file);
  }
  const [first] = files;
  const edits = files.map(({ edit }) => edit);
  if (!first || new Set(edits.map(({ path }) => path)).size < edits.length) {
    return { refusal: 'an edit must name each of its files once' };
  }

  const paths = edits.map(({ path }) => ({ path, role: 'target' as const }));
  const reach: Reach = { cwd: first.cwd, paths, openIn: [], isExact: true };
  const planUndo = async (): Promise<UndoReview | undefined> =>
    openUndo && reviewUndo(reach, await openUndo(), scope.signal);
  const undo = await planUndo();
  const lookAgain = async (): Promise<SecondLook> => {
    const now = await planUndo();
    return { holds: now?.possible === undo?.possible, undo: now };
  };
  const stale = files.find(({ isStale }) => isStale);
  const restored = [...new Set(files.flatMap((file) => file.restored))];
  const warnings = [
    stale &&
      `${files.length > 1 ? basename(stale.edit.path) : 'The file'} has changed since this edit was proposed. The diff is against what it holds now.`,
    restored.length > 0 && `The secret behind ${restored.join(', ')} is put back when it is written.`,
  ];
  return {
    proposal: files.length > 1 ? { kind: 'edits', files: edits } : { kind: 'edit', ...first.edit },
    kind: 'edit',
    risk: files.some(({ isGuarded }) => isGuarded) ? 'danger' : 'change',
    isRoutineEdit: files.every(({ isRoutine }) => isRoutine),
    mustAsk: stale !== undefined || restored.length > 0,
    undo,
    lookAgain,
    notes: [...files.flatMap(({ notes }) => notes), ...(undo ? [undo.note] : [])],
    warnings: warnings.filter((warning) => typeof warning === 'string'),
    faults: [],
  };
}

async function reviewFile(proposed: FileEdit, place: Place, scope: TurnScope): Promise<FileReview | Refusal> {
  const { vault, permissions } = scope;
  const file = await locate(proposed.path, { scope, place });
  const found = await loadTextFile(file);
  // A tool that reads the file by itself finds the BOM in its text.
  const unmarked = (text: string): string => (found?.encoding.hasBom ? text.replace(/^\ufeff/, '') : text);
  const [before, after] = [found?.text, unmarked(proposed.after)];

  const { text, restored, unresolved } = restoreForFile(after, before, vault);
  if (unresolved[0]) return { refusal: `${unresolved[0]} stands for a secret whose value is no longer known` };
  refuseIfTooLarge(file.name, encode(text, found?.encoding ?? PLAIN_UTF8).length);
  await requireWritable(file);

  const environment = await environmentOf(scope);
  const guard = guardOnFile(file.named, environment);
  const notes = [
    guard && `writes ${basename(file.named)}, which is ${guard}`,
    basename(file.named) !== basename(file.path) && `by way of the link ${file.named}`,
  ];
  return {
    edit: { path: file.path, before, after: restored.length > 0 ? restoreUnchangedLines(after, before, vault) : after },
    cwd: file.cwd,
    isStale: before !== proposed.before && (!proposed.before || before !== unmarked(proposed.before)),
    isGuarded: Boolean(guard),
    isRoutine: permissions.mode === 'auto' && found !== undefined && (await isRoutine(file, environment)),
    restored,
    notes: notes.filter((note) => typeof note === 'string'),
  };
}

/** What is in a dot folder, such as a workflow or a hook, counts as a dotfile. */
async function isRoutine({ path, named, hidden }: Located, environment: Environment): Promise<boolean> {
  if (hidden || `${path}${named}`.includes('/.')) return false;
  const call = { folder: dirname(path), environment, deadline: performance.now() + GIT_MS };
  const listed = await git(call, 'ls-files', '--', `:(literal)${basename(path)}`).catch(() => '');
  return listed !== '';
}
