import { basename } from 'node:path';
import { firstSite } from '../../command/risk/site.js';
import { guardOn } from '../../command/risk/writes.js';
import { plainWord } from '../../command/syntax/word.js';
import type { FileEdit } from '../../core/approval.js';
import type { FarFile } from '../../core/shell.js';
import type { TextFile } from '../../files/text-file.js';
import type { TurnScope } from '../scope.js';
import { restoreForFile, restoreUnchangedLines } from './placeholders.js';
import type { Refusal, Review } from './review.js';
import { withoutCheckpoint } from './undo-review.js';

export type FetchedFile = FarFile & { found: TextFile | undefined };

const fetchedByThread = new WeakMap<TurnScope['thread'], Map<string, FetchedFile>>();

/** The files of other hosts that the user has let panemate read, each under a place's identity and a name. */
export function fetchedIn({ thread }: TurnScope): Map<string, FetchedFile> {
  const fetched = fetchedByThread.get(thread) ?? new Map();
  fetchedByThread.set(thread, fetched);
  return fetched;
}

/** Asks that host nothing: the diff is against the text that was last read, which the write checks once more. */
export async function reviewFarEdit(proposed: FileEdit[], scope: TurnScope): Promise<Review | Refusal> {
  const { shell, vault, openUndo } = scope;
  const place = await shell.place();
  const edits: FileEdit[] = [];
  const [notes, warnings, restored] = [[] as string[], [] as string[], new Set<string>()];
  let isGuarded = false;
  for (const { path, before: assumed, after, at } of proposed) {
    const file = at === place.identity ? fetchedIn(scope).get(`${at} ${path}`) : undefined;
    if (!file) return { refusal: 'the pane has left the shell or folder where this edit was made' };
    const before = file.found?.text;
    const secrets = restoreForFile(after, before, vault);
    if (secrets.unresolved[0])
      return { refusal: `${secrets.unresolved[0]} stands for a secret whose value is no longer known` };
    for (const placeholder of secrets.restored) restored.add(placeholder);
    edits.push({ path, before, after: restoreUnchangedLines(after, before, vault), at });
    const site = { ...firstSite(), home: file.home };
    const guard = guardOn(plainWord(path), site) ?? guardOn(plainWord(file.named), site);
    isGuarded ||= guard !== undefined;
    if (guard) notes.push(`writes ${basename(path)}, which is ${guard}`);
    if (basename(file.named) !== basename(path)) notes.push(`by way of the link ${file.named}`);
    if (before !== assumed)
      warnings.push(`${basename(path)} has changed since it was read. The diff is against what it holds now.`);
  }
  if (restored.size > 0) warnings.push(`The secret behind ${[...restored].join(', ')} is put back when it is written.`);
  const store = await openUndo?.();
  const undo = store && withoutCheckpoint('the shell is remote', store.home, store);
  const [only, other] = edits;
  return {
    proposal: only && !other ? { kind: 'edit', ...only } : { kind: 'edits', files: edits },
    kind: 'edit',
    risk: isGuarded ? 'danger' : 'change',
    mustAsk: true,
    undo,
    shows: { place },
    notes: [...notes, ...(undo ? [undo.note] : [])],
    warnings,
    faults: [],
  };
}
