// Version 1 kept `level.json`, `paths.json`, a file for each copy, and git's state as the names of commits.
import { existsSync, readFileSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { gitLine } from '../system/git.js';
import { namesInFolder, statsAt } from '../system/names.js';
import { projectRoot } from '../system/project.js';
import { writeWhole } from '../system/write-file.js';
import { removeFiles } from './checkpoint.js';
import { CopyWriter } from './copies.js';
import { type Change, digestOfBytes, type FileState, stateOf } from './file-state.js';
import { folderAround, observe } from './observe.js';
import type { StorePlaces } from './recording.js';
import { CHANGES, createdAtMs, HEADER, removeRecord, VERSION, writeChanges, writeHeader } from './records.js';

type OldEntry = Omit<FileState, 'copy'> & { copy?: number; modeOnly?: true };

interface OldGit {
  head: string;
  branches: Record<string, string>;
  staged: string;
}

interface OldRecord {
  scope: { cwd: string; targets: { path: string; deep: boolean }[]; repository?: string };
  savedAtMs: number;
  /** Until then, `paths` holds all that existed. */
  sealed: boolean;
  paths: { path: string; before?: OldEntry; after?: OldEntry }[];
  git?: { before: OldGit; after?: OldGit };
}

const OLD_NAME = /^(\d{15}-[0-9a-f]{8})(?:\.(\w+)-\d+)?$/;

const isOld = (store: string, name: string): boolean => {
  const [, id, claim] = OLD_NAME.exec(name) ?? [];
  const has = (file: string): boolean => existsSync(join(store, name, file));
  return id !== undefined && (claim !== undefined || (has('level.json') && !has(HEADER) && !has(`${HEADER}.damaged`)));
};

export const hasVersion1 = (store: string): boolean => namesInFolder(store).some((name) => isOld(store, name));

/** Each old file stays until the new record is whole. */
export async function migrate(folders: StorePlaces, home: string): Promise<void> {
  const { store } = folders;
  for (const name of namesInFolder(store).filter((name) => isOld(store, name))) {
    const [, id = '', claim] = OLD_NAME.exec(name) ?? [];
    const folder = join(store, id);
    if (claim === 'saving' || claim === 'removing') {
      await removeRecord({ folder: join(store, name) });
      continue;
    }
    if (claim) await rename(join(store, name), folder);
    const old = readOld(folder);
    if (old) await convert(id, folder, old, folders, home);
    else {
      // With a header that cannot be read, it is named when an undo comes to it.
      await writeWhole(join(folder, HEADER), '', { isPrivate: true });
    }
  }
}

function readOld(folder: string): (OldRecord & { label: string }) | undefined {
  try {
    const [{ version, label }, record] = ['level.json', 'paths.json'].map((name) =>
      JSON.parse(readFileSync(join(folder, name), 'utf8')),
    );
    const isWhole =
      version === 1 &&
      typeof label === 'string' &&
      record.scope.cwd.startsWith('/') &&
      [...record.paths, ...record.scope.targets].every(({ path }) => path.startsWith('/'));
    return isWhole ? { ...record, label } : undefined;
  } catch {
    return undefined;
  }
}

async function convert(
  id: string,
  folder: string,
  old: OldRecord & { label: string },
  folders: StorePlaces,
  home: string,
): Promise<void> {
  const { scope, sealed, label, savedAtMs } = old;
  const writer = new CopyWriter(folder);
  const withCopy = async (entry: FileState, file: string): Promise<FileState> => {
    // Version 1 kept no digest of a copy, so only its size can tell that it is damaged.
    if (statsAt(file)?.size !== entry.size)
      return { ...entry, digest: 'damaged', copy: writer.addBytes(Buffer.alloc(0)) };
    return writer.add(file, entry);
  };
  const changes = await writer.writing(async () => {
    const files: Change[] = [];
    for (const { path, before, after } of old.paths) {
      const isOnlyUsed =
        sealed &&
        before?.kind === 'folder' &&
        after?.kind === 'folder' &&
        !before.modeOnly &&
        before.mode === after.mode;
      if (isOnlyUsed) continue;
      const keptContents =
        before && after && (before.modeOnly || (before.kind === 'folder' && after.kind === 'folder'));
      const saved =
        before?.copy === undefined
          ? plain(before)
          : await withCopy(plain(before) as FileState, join(folder, 'files', String(before.copy)));
      files.push({ path, before: saved, after: plain(after), keptContents: keptContents || undefined });
    }
    return [
      ...(sealed ? files : await observeNow(files, old, folder, folders)),
      ...(await gitChanges(old, folder, writer, folders)),
    ];
  });
  const isEdit = label.startsWith('the edit of ');
  const header = {
    version: VERSION,
    kind: 'change',
    name: isEdit ? label : `\`${label.trim().replace(/\s*\n\s*/g, ' ')}\``,
    cwd: scope.cwd,
    project: projectRoot(scope.cwd, home) ?? scope.cwd,
    startedAtMs: savedAtMs,
    endedAtMs: createdAtMs(id),
    doubt: sealed ? undefined : 'its end was not seen',
    count: changes.length,
    within: folderAround(changes),
    bytes: changes.reduce((sum, { before }) => sum + (before?.copy ? before.size : 0), 1),
  } as const;
  const record = { id, folder, header };
  await writeChanges(record, { changes, parked: [] });
  await writeHeader(record);
  await removeFiles(folder, (name) => name !== HEADER && name !== CHANGES && !name.startsWith('copy-'));
}

function plain(old: OldEntry | undefined): FileState | undefined {
  if (!old) return undefined;
  const { copy: _copy, modeOnly: _modeOnly, ...entry } = old;
  return entry;
}

function observeNow(
  files: Change[],
  { scope, savedAtMs }: OldRecord,
  folder: string,
  { state, environment }: StorePlaces,
): Promise<Change[]> {
  const entries = new Map(files.flatMap(({ path, before }) => (before ? [[path, before] as const] : [])));
  const targets = (deep: boolean): string[] =>
    scope.targets.flatMap((target) => (target.deep === deep ? target.path : []));
  const coverage = { trees: targets(true), singles: targets(false), siblingsOf: [] };
  return observe({ folder, entries, coverage, takenAtMs: savedAtMs }, state, environment);
}

/** HEAD, each branch and the index, as the files that git reads them from. */
async function gitChanges(
  { git, scope: { repository } }: OldRecord,
  folder: string,
  writer: CopyWriter,
  { environment }: StorePlaces,
): Promise<Change[]> {
  if (!git || !repository) return [];
  const { before, after } = git;
  const call = { folder: repository, environment };
  const textsOf = ({ head, branches }: OldGit): Record<string, string> => ({
    ...branches,
    HEAD: head.startsWith('refs/') ? `ref: ${head}` : head,
  });
  const [was, is] = [textsOf(before), after ? textsOf(after) : {}];
  const names = Object.keys({ ...was, ...is }).filter((name) => was[name] !== is[name]);
  const changes: Change[] = [];
  for (const name of before.staged === after?.staged ? names : [...names, 'index']) {
    const named = await gitLine(call, 'rev-parse', '--git-path', name).catch(() => undefined);
    const path = resolve(repository, named ?? join('.git', name));
    const model = statsAt(path) ?? statsAt(folder);
    if (!model) continue;
    const like: FileState = {
      ...stateOf(model),
      kind: 'file',
      mode: model.isFile() ? model.mode & 0o777 : 0o644,
      links: 1,
    };
    const holding = (bytes: Buffer): FileState => ({ ...like, size: bytes.length, digest: digestOfBytes(bytes) });
    if (name === 'index') {
      const stats = statsAt(join(folder, 'index'));
      const saved =
        stats && (await writer.add(join(folder, 'index'), { ...like, size: stats.size, mtimeMs: stats.mtimeMs }));
      changes.push({
        path,
        before: saved && { ...saved, staged: before.staged },
        after: after && { ...like, staged: after.staged },
      });
      continue;
    }
    const [old, made] = [was[name], is[name]].map((text) =>
      text === undefined ? undefined : Buffer.from(`${text}\n`),
    );
    changes.push({
      path,
      before: old && { ...holding(old), copy: writer.addBytes(old) },
      after: made && holding(made),
    });
  }
  return changes;
}
