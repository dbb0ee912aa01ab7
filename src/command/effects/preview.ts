import { realpathSync, type Stats } from 'node:fs';
import { stateFolder } from '../../config/paths.js';
import type { ShellFacts } from '../../core/shell.js';
import { Disk, kindOf, OutOfTime } from './disk.js';
import { obstacleIn, Plan } from './plan.js';
import { diskCost, isWithin, MEGABYTE, type UndoScope, withoutRepeats } from './scope.js';
import { followLine } from './shell/line.js';
import { stakesOf } from './stakes.js';
import { Survey } from './survey.js';
import { shownPath, sizeInWords } from './wording.js';

/** Its texts hold raw file names. */
export interface Preview {
  /** Phrases for a card, the gravest first: `deletes 214 files, 31 MB, 3 not in git`. */
  stakes: string[];
  undo: { possible: true; scope: UndoScope; note: string; isCostly: boolean } | { possible: false; note: string };
}

export interface PreviewLimits {
  maxCopyBytes: number;
  /** How long files may be looked through. Git's answers may take five times as long. */
  scanMs?: number;
}

/** The note of a line that leaves nothing to copy. */
export const NO_FILES = 'changes no files';
const SCAN_MS = 300;
const COSTLY_BYTES = 50 * MEGABYTE;

/** Tells what a line would change, and whether that could be taken back. Runs no part of it. */
export async function previewCommand(
  command: string,
  facts: ShellFacts,
  { maxCopyBytes, scanMs = SCAN_MS }: PreviewLimits,
): Promise<Preview> {
  const plan = new Plan(scanMs, 5 * scanMs);
  let { cwd } = facts;
  try {
    cwd = realpathSync(cwd);
    await followLine(command, facts, plan);
  } catch (error) {
    if (error instanceof OutOfTime) plan.isCutShort = true;
    else plan.obstacles.push(obstacleIn(error));
  }
  const survey = new Survey(plan);
  const stakes = await stakesOf(plan, survey, cwd, facts.environment);
  return { stakes, undo: undoOf(plan, survey, cwd, facts, maxCopyBytes) };
}

function undoOf(plan: Plan, survey: Survey, cwd: string, facts: ShellFacts, maxCopyBytes: number): Preview['undo'] {
  const refusal = (why: string): Preview['undo'] => ({ possible: false, note: `cannot be undone: ${why}` });
  if (plan.obstacles[0]) return refusal(plan.obstacles[0]);
  const targets = plan.isCutShort ? plan.targets : withoutRepeats(plan.targets);
  const copied = survey.entriesOf(targets.filter(({ contents }) => contents));
  survey.entriesOf(targets);
  const bytes = [...copied.values()].reduce((sum, stats) => sum + (stats.isFile() ? diskCost(stats.size) : 0), 0);
  if (bytes > maxCopyBytes) {
    const size = `${plan.isCutShort ? 'at least ' : ''}${sizeInWords(bytes)}`;
    return refusal(`its copy would take ${size}, over the cap of ${sizeInWords(maxCopyBytes)}`);
  }
  if (plan.isCutShort) return refusal('it has more files than could be looked through in time');
  if (targets.length === 0) return { possible: false, note: NO_FILES };
  const copies = new Disk(Number.POSITIVE_INFINITY).resolve(`${stateFolder(facts.environment)}/undo`, cwd, true);
  if (targets.some(({ path, deep }) => isWithin(path, copies) || (deep && isWithin(copies, path)))) {
    return refusal('it reaches the folder where the copies are kept');
  }
  for (const [path, stats] of copied) {
    const flaw = flawOf(stats, plan);
    if (flaw) return refusal(`${shownPath(path, cwd)} ${flaw}`);
  }
  if (plan.obstacles[0]) return refusal(plan.obstacles[0]);
  const isCostly = bytes >= COSTLY_BYTES;
  const promise = plan.isFilesOnly ? 'can be undone (files only)' : 'can be undone';
  const note = isCostly ? `${promise}, with a copy that keeps ${sizeInWords(bytes)} of disk in use` : promise;
  return { possible: true, scope: { cwd, targets, repository: plan.repository }, note, isCostly };
}

/** Why this could not be put back as it is. */
function flawOf(stats: Stats, plan: Plan): string | undefined {
  const user = process.getuid?.();
  if (kindOf(stats) === 'special') return 'is not a regular file';
  if (user !== 0 && stats.uid !== user) return 'belongs to another user';
  if (!stats.isFile()) return undefined;
  if (user !== 0 && !(stats.mode & 0o400)) return 'cannot be read';
  return stats.nlink > 1 && plan.ways.size > 1 ? 'has other hard links' : undefined;
}
