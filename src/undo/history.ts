import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../core/shell.js';
import { isWithin } from '../system/paths.js';
import { holdsHome } from '../system/project.js';
import { Access } from './access.js';
import { type Assessment, assess } from './assess.js';
import type { FileState } from './file-state.js';
import { changesOrNone, HEADER, type Header, removeRecord, type UndoRecord } from './records.js';

export interface UndoQuery {
  /** Of the records to revert: `change` for an undo, `undo` for a redo. */
  kind: Header['kind'];
  /** The project that it is made in. */
  project: string;
  home: string;
  environment: Environment;
  /** Set in a conversation, whose own changes then come first. */
  conversation?: string;
  isWholeTask?: boolean;
  /** The records to pass over, by id, each with the reason. */
  stuck?: ReadonlyMap<string, string>;
}

export interface Skip {
  record: UndoRecord;
  /** Why it cannot be reverted. Absent when it changed none of the files that were watched. */
  why?: string;
  /** What `why` is said of. */
  path?: string;
}

export interface Selection {
  /** Newest first, which is the order to revert them in. */
  assessments: Assessment[];
  skipped: Skip[];
  /** It is newer than any other, and has not ended. */
  running?: UndoRecord;
  /** They were made in another conversation, or another project. */
  isForeign: boolean;
  /** The records of reverts that were cut short, by the id of what they were reverting. */
  earlierTries: Map<string | undefined, UndoRecord>;
}

/** Finds what an undo or a redo is to revert. */
export async function select(records: UndoRecord[], wish: UndoQuery): Promise<Selection> {
  const { candidates, isForeign } = candidatesOf(records, wish);
  const selection: Selection = {
    assessments: [],
    skipped: [],
    isForeign,
    earlierTries: new Map(records.toReversed().map((record) => [record.header.reverts, record])),
  };
  const expected = new Map<string, FileState | undefined>();
  for (const record of candidates) {
    const { header, id } = record;
    const first = selection.assessments[0]?.record.header;
    if (first && !belongsWith(first, header, wish)) break;
    if (header.running) return { ...selection, running: record };
    const why = wish.stuck?.get(id) ?? (header.count === 0 ? header.obstacle : undefined);
    const circumstances = {
      expected,
      earlierTry: selection.earlierTries.get(id),
      environment: wish.environment,
      access: new Access(),
    };
    const assessment =
      why || header.count === 0 ? undefined : await assess(record, circumstances).catch(() => undefined);
    circumstances.access.close();
    if (assessment && (assessment.steps.length > 0 || assessment.passed.length === 0)) {
      selection.assessments.push(assessment);
      selection.isForeign ||= !wish.conversation && !isHere(record, wish);
    } else selection.skipped.push(why || header.count === 0 ? { record, why } : stuckSkip(record, assessment));
  }
  return selection;
}

/** A skipped record that holds nothing is asked about once. */
export async function dismiss(skipped: Skip[]): Promise<void> {
  for (const { record } of skipped) {
    if (record.flaw === 'damaged') await rename(join(record.folder, HEADER), join(record.folder, `${HEADER}.damaged`));
    else if (!record.flaw && record.header.count === 0) await removeRecord(record);
  }
}

export function isWorthNaming({ header: { count, obstacle, isOpenEnded, running } }: UndoRecord): boolean {
  return count > 0 || Boolean(obstacle || isOpenEnded || running);
}

function candidatesOf(records: UndoRecord[], wish: UndoQuery): { candidates: UndoRecord[]; isForeign: boolean } {
  const { kind, conversation } = wish;
  const all = records.filter((record) => record.header.kind === kind && isWorthNaming(record));
  const reachesHere = (record: UndoRecord): boolean => isHere(record, wish) || changesSomethingIn(record, wish);
  const isOwn = ({ header }: UndoRecord): boolean => header.conversation === conversation;
  const [near, far] = conversation ? [isOwn, reachesHere] : [reachesHere, (): boolean => true];
  // Nothing is known of an unreadable record, so it may belong anywhere.
  const isUnknown = ({ flaw }: UndoRecord): boolean => flaw === 'damaged' || flaw === 'newer';
  const isForeign = !all.some((record) => !isUnknown(record) && near(record));
  return { candidates: all.filter((record) => isUnknown(record) || (isForeign ? far : near)(record)), isForeign };
}

function isHere({ header }: UndoRecord, { project, home }: UndoQuery): boolean {
  return header.project === project || (isWithin(header.within ?? '', project) && !holdsHome(project, home));
}

/** Whether a command that ran in a parent folder changed a file in this project. */
function changesSomethingIn(record: UndoRecord, { project, home }: UndoQuery): boolean {
  const { within, count } = record.header;
  if (!within || count === 0 || !isWithin(project, within) || holdsHome(project, home)) return false;
  return changesOrNone(record).some(({ path }) => isWithin(path, project));
}

function belongsWith(first: Header, next: Header, { kind, isWholeTask }: UndoQuery): boolean {
  if (kind === 'undo') return first.batch === next.batch;
  return isWholeTask === true && first.task !== undefined && first.task === next.task;
}

function stuckSkip(record: UndoRecord, assessment: Assessment | undefined): Skip {
  const passed = assessment?.passed ?? [];
  const cause = passed.find(({ change }) => change.before && !change.after) ?? passed[0];
  return { record, why: cause?.why ?? `its record, ${record.folder}, is damaged`, path: cause?.change.path };
}
