import { readFileSync } from 'node:fs';
import type { ChangedFile, ChangeOutline } from '../../core/hosting.js';
import type { FileChange } from '../../core/rehearsal.js';
import { onDisk } from '../../system/names.js';
import { readCopy } from '../../undo/copies.js';
import { inWords, textOf } from '../../undo/diff.js';
import { byPath, type Change, type FileState, sameTime, stateOf } from '../../undo/file-state.js';
import { gitFolderOf, gitFoldersIn } from '../../undo/git.js';
import { isWorthNaming, select } from '../../undo/history.js';
import { changesOrNone, type UndoRecord } from '../../undo/records.js';
import { PathLooker } from '../../undo/walk.js';
import { open, type Surroundings } from './undo-or-redo.js';

const MAX_CHANGES = 100;
const MAX_FILES = 200;
const MAX_CHARACTERS = 4_000_000;

/** A state that a path was in, with the folder of its copy. An undo gives what it has `putBack` a new time. */
interface Source {
  state?: FileState;
  folder?: string;
  putBack?: FileState;
}

/** The changes of the project and of the conversation, the latest first. */
export async function timeline(scope: Surroundings): Promise<ChangeOutline[]> {
  const { store, wish } = await open({ verb: 'undo', within: 'conversation' }, scope);
  const records = await store.currentRecords();
  const next = new Map<string, ChangeOutline['next']>();
  for (const [verb, kind] of [
    ['undo', 'change'],
    ['redo', 'undo'],
  ] as const) {
    const { assessments, running } = await select(records, { ...wish, kind });
    if (!running) for (const { record } of assessments) next.set(record.id, verb);
  }
  const isNear = ({ id, header }: UndoRecord): boolean =>
    header.project === wish.project || header.conversation === wish.conversation || next.has(id);
  return records
    .filter((record) => isWorthNaming(record) && isNear(record))
    .slice(0, MAX_CHANGES)
    .map((record) => {
      const { name, startedAtMs, running, kind, conversation, obstacle } = record.header;
      const files = namedChanges(record).map((change) => fileOf(change, record));
      const state = running ? 'running' : kind === 'undo' ? 'undone' : 'done';
      const [id, time] = [record.id, new Date(startedAtMs).toISOString()];
      const listed = { files: files.slice(0, MAX_FILES), count: files.length };
      return { id, name, time, state, conversation, obstacle, ...listed, next: next.get(id) };
    });
}

/** What one change did to each file. One that has been undone is shown as it was made. */
export async function filesOf(id: string, scope: Surroundings): Promise<ChangedFile[] | undefined> {
  const { store } = await open({ verb: 'undo', within: 'conversation' }, scope);
  const records = await store.records();
  const record = records.find((record) => record.id === id);
  if (!record) return undefined;
  // A record keeps only what was there before. What it left is in a later record, or still on the disk.
  const later = new Map<string, Source[]>();
  for (const newer of records.slice(0, records.indexOf(record))) {
    for (const { path, before, after, keptContents } of changesOrNone(newer)) {
      const source = { state: before, folder: newer.folder, putBack: newer.header.kind === 'undo' ? after : undefined };
      if (!keptContents) later.set(path, [source, ...(later.get(path) ?? [])]);
    }
  }
  const looker = new PathLooker();
  const isUndone = record.header.kind === 'undo';
  let room = MAX_CHARACTERS;

  function textsOf({ path, before, after, keptContents }: Change, folder: string): Partial<ChangedFile> {
    if (gitFolderOf(path)) return { note: "git's own state" };
    if (keptContents) return { note: 'its mode, time, owner or attributes' };
    const [from, to] = isUndone ? [after, before] : [before, after];
    const unshown = { note: `${inWords(from)} → ${inWords(to)}` };
    const stats = looker.statsAt(path);
    const sources: Source[] = [...(later.get(path) ?? []), { state: stats && stateOf(stats) }];
    const stamps = [after, ...sources.map(({ putBack }) => putBack)];
    const exact = sources.find(
      ({ state }) => state && state.size === after?.size && stamps.some((stamp) => stamp && sameTime(stamp, state)),
    );
    const { state, folder: keptIn } = exact ?? sources[0] ?? {};
    const left = after && state;
    const isCopied = (!before || before.copy) && (!left || !keptIn || left.copy);
    if (room < 0 || !isCopied || (after && !left) || [before, left].some((state) => state && state.kind !== 'file'))
      return unshown;
    const was = textOf(before, (state) => readCopy(folder, state));
    const is = textOf(left, (state) => (keptIn ? readCopy(keptIn, state) : readFileSync(onDisk(path))));
    if (was === undefined || is === undefined) return unshown;
    room -= was.length + is.length;
    const note = exact || !after ? undefined : 'with what has been written there since';
    return isUndone ? { before: is, after: was, note } : { before: was, after: is, note };
  }
  return namedChanges(record)
    .slice(0, MAX_FILES)
    .map((change) => ({ ...fileOf(change, record), ...textsOf(change, record.folder) }));
}

/** A repository's own files count as one, and folders are told of only where no file is. */
function namedChanges(record: UndoRecord): Change[] {
  const changes = changesOrNone(record);
  const plain = changes.filter(({ path }) => !gitFolderOf(path));
  const files = plain.filter(({ before, after }) => (before ?? after)?.kind !== 'folder');
  return [...(files.length > 0 ? files : plain).sort(byPath), ...gitFoldersIn(changes).map((path) => ({ path }))];
}

function fileOf({ path, before, after }: Change, { header }: UndoRecord): FileChange {
  if (!before === !after) return { path, kind: 'changed' };
  return { path, kind: !before === (header.kind === 'undo') ? 'deleted' : 'created' };
}
