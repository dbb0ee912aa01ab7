import { existsSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Environment } from '../../core/shell.js';
import { git, nulSeparated } from '../../system/git.js';
import { OutOfTime, Unknowable } from './disk.js';
import { askGit } from './git/repository.js';
import type { Plan, Verb } from './plan.js';
import { childOf, selfAndAncestors } from './scope.js';
import type { Survey } from './survey.js';
import { counted, shownPath, sizeInWords } from './wording.js';

/** The gravest first. A file is told of once, under the first that applies to it. */
const VERBS: Verb[] = [
  'deletes',
  'discards changes in',
  'overwrites',
  'moves',
  'creates',
  'edits',
  'appends to',
  'updates',
  'changes the mode of',
  'touches',
];
const ALWAYS_COUNTED: Verb[] = ['discards changes in', 'edits', 'updates'];

export async function stakesOf(plan: Plan, survey: Survey, cwd: string, environment: Environment): Promise<string[]> {
  const deleted = survey.entriesOf(plan.deleted);
  const created = plan.affected.get('creates');
  const told = new Set<string>();
  const tallies = VERBS.map((verb) => {
    // What the line itself has made is not at stake.
    const isOwn = (path: string): boolean =>
      [...selfAndAncestors(verb === 'creates' ? dirname(path) : path)].some((at) => created?.has(at)) &&
      !existsSync(path);
    const all = [...(plan.affected.get(verb) ?? [])].filter(([path]) => !told.has(path) && !isOwn(path));
    for (const [path] of all) told.add(path);
    const inner = survey.entriesOf(all.filter(([, { deep }]) => deep).map(([path]) => ({ path, deep: true })));
    const paths = new Set([...all.map(([path]) => path), ...inner.keys()]);
    const files = [...paths].filter((path) => !inner.get(path)?.isDirectory());
    return { verb, first: all[0]?.[0], count: files.length > 1 ? files.length : all.length };
  });
  const atLeast = plan.isCutShort ? 'at least ' : '';
  const phrases = tallies.flatMap(({ verb, first, count }) => {
    if (!first) return [];
    const isNamed = count === 1 && !atLeast && !ALWAYS_COUNTED.includes(verb);
    return `${verb} ${isNamed ? shownPath(first, cwd) : atLeast + counted(count, verb === 'creates' ? 'path' : 'file')}`;
  });
  const stakes = [...(await deletion(plan, deleted, atLeast, environment)), ...phrases, ...plan.remarks];
  if (stakes.length > 0) return stakes;
  if (plan.isCutShort) return ['its targets are unknown'];
  const isSureMiss =
    plan.meansToDelete && plan.obstacles.length === 0 && !plan.targets.some(({ path }) => existsSync(path));
  return isSureMiss ? ['finds nothing to delete'] : [];
}

async function deletion(
  plan: Plan,
  entries: Map<string, Stats>,
  atLeast: string,
  environment: Environment,
): Promise<string[]> {
  const files = [...entries].filter(([, stats]) => !stats.isDirectory());
  if (files.length === 0) return entries.size > 0 ? [`deletes ${atLeast}${counted(entries.size, 'folder')}`] : [];
  const bytes = files.reduce((sum, [, { size }]) => sum + size, 0);
  const tracked = await trackedFiles(plan, environment);
  const untracked = tracked ? files.filter(([path]) => !tracked.has(path)).length : 0;
  const outsideGit = untracked > 0 ? `, ${untracked.toLocaleString('en-US')} not in git` : '';
  return [`deletes ${atLeast}${counted(files.length, 'file')}, ${sizeInWords(bytes)}${outsideGit}`];
}

/** Of the repositories that outlive the deletion. Undefined when there is none, or git does not say. */
async function trackedFiles(plan: Plan, environment: Environment): Promise<Set<string> | undefined> {
  const folders = new Set(plan.deleted.map(({ path }) => dirname(path)));
  const tops = new Set(
    [...folders].flatMap((folder) => [...selfAndAncestors(folder)].find((at) => existsSync(join(at, '.git'))) ?? []),
  );
  if (tops.size === 0) return undefined;
  const tracked = new Set<string>();
  try {
    for (const folder of tops) {
      const listing = await askGit(plan, (deadline) => git({ folder, environment, deadline }, 'ls-files', '-z'));
      for (const name of nulSeparated(listing)) tracked.add(childOf(folder, name));
    }
    return tracked;
  } catch (error) {
    if (error instanceof Unknowable || error instanceof OutOfTime) return undefined;
    throw error;
  }
}
