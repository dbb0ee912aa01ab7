import { counted, sizeInWords } from '../core/quantities.js';
import type { Change } from './file-state.js';
import { gitFolderOf, gitFoldersIn } from './git.js';
import { isWorthNaming } from './history.js';
import type { UndoRecord } from './records.js';

export type Namer = (path: string) => string;

/** One line of an undo's list, and the key by which a path is known to belong to it. */
export interface Item {
  key: string;
  text: string;
}

/** Part of a repository's own files is no repository, so they are one item. */
export const itemKeyOf = (path: string): string => gitFolderOf(path) ?? path;

/** Of changes that come newest first, the oldest state of each path, with its newest. */
export function merged<Each extends Change>(lists: Each[][]): Each[] {
  const byPath = new Map<string, Each>();
  for (const change of lists.flat()) {
    const newer = byPath.get(change.path);
    const isOnlyAccess = change.keptContents && newer && !newer.keptContents;
    if (!isOnlyAccess) byPath.set(change.path, newer ? { ...change, after: newer.after } : change);
  }
  return [...byPath.values()].filter(({ before, after }) => before || after);
}

/** What a revert does: `restores 3 files, removes out.txt`. */
export function summarise(changes: Change[], name: Namer): string {
  const { restored, removed, repositories } = sorted(changes);
  const phrase = (verb: string, [first, ...others]: Change[]): string[] => {
    if (!first) return [];
    const noun = (first.before ?? first.after)?.kind === 'folder' ? 'folder' : 'file';
    return [`${verb} ${others.length > 0 ? counted(others.length + 1, noun) : name(first.path)}`];
  };
  const git = repositories.length > 0 ? ["sets back git's own state"] : [];
  return (
    [...phrase('restores', restored), ...phrase('removes', removed), ...git].join(', ') || 'nothing was left to change'
  );
}

export function itemsOf(changes: Change[], name: Namer): Item[] {
  const { restored, removed, repositories } = sorted(changes);
  return [
    ...restored.map(({ path }) => ({ key: path, text: `restore ${name(path)}` })),
    ...removed.map(({ path }) => ({ key: path, text: `remove  ${name(path)}` })),
    ...repositories.map((key) => ({ key, text: `set back HEAD, the branches and the index in ${name(key)}` })),
  ];
}

/** Whether the summary names every path, so that no list need follow it. */
export function isToldWhole(changes: Change[]): boolean {
  const { restored, removed } = sorted(changes);
  return restored.length < 2 && removed.length < 2;
}

/** Folders are told of only where no file is. */
function sorted(changes: Change[]): { restored: Change[]; removed: Change[]; repositories: string[] } {
  const told = (some: Change[]): Change[] => {
    const files = some.filter(({ before, after }) => (before ?? after)?.kind !== 'folder');
    return files.length > 0 ? files : some;
  };
  const plain = changes.filter(({ path }) => !gitFolderOf(path));
  return {
    restored: told(plain.filter(({ before }) => before)),
    removed: told(plain.filter(({ before }) => !before)),
    repositories: gitFoldersIn(changes),
  };
}

/** A line for each record, under its project. */
export function listOf(records: UndoRecord[], name: Namer): string[] {
  const byProject = new Map<string, string[]>();
  for (const { header } of records.filter(isWorthNaming)) {
    const { project, startedAtMs, running, count, bytes, obstacle, kind } = header;
    const held = `${counted(count, 'path')}, ${sizeInWords(bytes)}${kind === 'undo' ? '; undone, and redo returns it' : ''}`;
    const state = running
      ? 'still runs'
      : count > 0
        ? held
        : obstacle
          ? `cannot be undone: ${obstacle}`
          : 'changed no files there';
    const time = new Date(startedAtMs).toLocaleString('sv-SE').slice(0, 16);
    byProject.set(project, [...(byProject.get(project) ?? []), `  ${time}  ${header.name} (${state})`]);
  }
  return [...byProject].flatMap(([project, lines]) => [name(project), ...lines]);
}
