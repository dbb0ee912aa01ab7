import { Gate } from '../../agent/gate/gate.js';
import type { TurnScope } from '../../agent/scope.js';
import type { DoneReason } from '../../core/events.js';
import { Failure } from '../../core/failure.js';
import { sizeInWords } from '../../core/quantities.js';
import { shortId } from '../../core/short-id.js';
import { printable } from '../../privacy/control-characters.js';
import { briefPath, resolveLinks } from '../../system/paths.js';
import { itemKeyOf, itemsOf, listOf, merged, type Namer, summarise } from '../../undo/describe.js';
import { dismiss, type Selection, select, type UndoQuery } from '../../undo/history.js';
import { bytesOnDisk } from '../../undo/prune.js';
import { type Reverted, RevertFailure, revert } from '../../undo/revert.js';
import type { UndoStore } from '../../undo/store.js';
import { concernsOf, nameOfAll, nothingToRevert, reportOf, VERBS } from './wording.js';

export interface UndoRequest {
  verb: keyof typeof VERBS;
  /** Whose changes come first: this conversation's, or this project's. */
  within: 'conversation' | 'project';
  isWholeTask?: boolean;
}

export interface UndoOutcome {
  reason: DoneReason;
  message: string;
}

export type Surroundings = Pick<TurnScope, 'shell' | 'openUndo' | 'origin'>;

/** A command that has only just ended may not have its record closed yet. */
const GRACE_MS = 1500;

/** Undoes or redoes. It asks first when the user could be surprised. */
export async function undoOrRedo(request: UndoRequest, scope: TurnScope): Promise<UndoOutcome> {
  const { store, wish, name } = await open(request, scope);
  const { verb, past } = VERBS[request.verb];
  const stuck = new Map<string, string>();
  for (;;) {
    const selection = await choose(store, { ...wish, stuck }, request, name);
    const { assessments, skipped, earlierTries } = selection;
    const steps = merged(assessments.map(({ steps }) => steps));
    const items = itemsOf(steps, name);
    const blocker = await store.blockerOf(
      wish.project,
      steps.map(({ path }) => path),
    );
    const warnings = concernsOf(selection, request, name, blocker);
    let leftOut = new Set<string | undefined>();
    if (warnings.length > 0) {
      const summary = `${verb} ${nameOfAll(assessments)}`;
      const proposal = { kind: 'other', summary, verb: request.verb, items: items.map(({ text }) => text) } as const;
      const notes = [summarise(steps, name)];
      const answer = await new Gate(scope).ask({ proposal, notes, warnings, coveredBy: 'yes' });
      if (answer.choice === 'unanswered')
        return { reason: 'needs_approval', message: `Nothing was ${past}. With --yes, it goes ahead.` };
      if (answer.choice === 'approve') leftOut = new Set(answer.leftOut?.map((index) => items[index]?.key));
      const isAllLeftOut = items.length > 0 && leftOut.size >= items.length;
      if (answer.choice !== 'approve' || isAllLeftOut) return { reason: 'declined', message: `Nothing was ${past}.` };
    }

    const terms = {
      batch: earlierTries.get(assessments[0]?.record.id)?.header.batch ?? shortId(),
      isLeftOut: (path: string) => leftOut.has(itemKeyOf(path)),
    };
    const results: Reverted[] = [];
    for (const assessment of assessments) {
      const { id, header } = assessment.record;
      const hasFailedBefore = header.failure !== undefined;
      const result = await revert(store, assessment, { ...terms, earlierTry: earlierTries.get(id) }).catch(
        (error: unknown) => {
          if (!(error instanceof RevertFailure)) throw error;
          if (hasFailedBefore && results.length === 0) return void stuck.set(id, error.message);
          const cure = `The copy is kept: fix that, and ${request.verb} again. If it stops again, the change before it is offered.`;
          throw new Failure('failed', `The ${request.verb} of ${header.name} stopped: ${error.message}. ${cure}`);
        },
      );
      if (!result) break;
      results.push(result);
    }
    if (results.length < assessments.length) continue;
    await dismiss(skipped);
    return { reason: 'complete', message: reportOf(selection, results, request, name) };
  }
}

/** What an undo would take back. */
export async function diffOfLatest(isWholeTask: boolean, scope: Surroundings): Promise<string> {
  const request = { verb: 'undo', within: 'conversation', isWholeTask } as const;
  const { store, wish, name } = await open(request, scope);
  const selection = await choose(store, wish, request, name);
  const { unifiedDiff } = await import('../../undo/diff.js');
  const isOfAnother = selection.skipped.length > 0 || selection.isForeign;
  const heading = isOfAnother ? `The last change that can be undone is ${nameOfAll(selection.assessments)}.\n` : '';
  return heading + (unifiedDiff(selection.assessments, name) || 'The files are as they were.\n');
}

export async function listChanges(scope: Surroundings): Promise<string> {
  const store = await storeOf(scope);
  const lines = listOf(await store.records(), (path) => briefPath(path, path, store.home));
  const bytes = bytesOnDisk(store.folders.store);
  if (lines.length === 0 && bytes === 0) return 'There are no undo records.';
  return [...lines, `The copies take ${sizeInWords(bytes)}. \`panemate undo --purge\` deletes them.`].join('\n');
}

export async function purgeCopies(scope: TurnScope): Promise<UndoOutcome> {
  const store = await storeOf(scope);
  const records = await store.records();
  const bytes = bytesOnDisk(store.folders.store);
  if (records.length === 0 && bytes === 0) return { reason: 'complete', message: 'There are no undo copies.' };
  const summary = `Delete the undo copies of all projects, ${sizeInWords(bytes)}`;
  const warnings = ['No change made so far can then be undone or redone.'];
  const { choice } = await new Gate(scope).ask({
    proposal: { kind: 'other', summary, verb: 'delete' },
    warnings,
    coveredBy: 'yes',
  });
  if (choice === 'unanswered')
    return { reason: 'needs_approval', message: 'Nothing was deleted. With --yes, it goes ahead.' };
  if (choice !== 'approve') return { reason: 'declined', message: 'Nothing was deleted.' };
  await store.purge();
  const left = bytesOnDisk(store.folders.store);
  const rest = left > 0 ? ` ${sizeInWords(left)} stays, for a command that still runs.` : '';
  return { reason: 'complete', message: `Deleted ${sizeInWords(bytes - left)} of undo copies.${rest}` };
}

export async function open(
  { verb, within, isWholeTask }: UndoRequest,
  scope: Surroundings,
): Promise<{ store: UndoStore; wish: UndoQuery; name: Namer }> {
  const place = await scope.shell.place();
  if (place.remote)
    throw new Failure('failed', 'The pane is on another machine or account, where undo is off. Leave it first.');
  const store = await storeOf(scope);
  const cwd = resolveLinks(place.cwd ?? store.home);
  const conversation = within === 'conversation' ? scope.origin.conversation : undefined;
  const wish = {
    kind: verb === 'undo' ? 'change' : 'undo',
    project: store.projectOf(cwd),
    home: store.home,
    environment: store.folders.environment,
    conversation,
    isWholeTask,
  } as const;
  return { store, wish, name: (path) => printable(briefPath(path, cwd, store.home)).replaceAll('\n', '^J') };
}

async function storeOf({ openUndo }: Surroundings): Promise<UndoStore> {
  if (!openUndo) throw new Failure('failed', 'No undo copies are kept here.');
  return openUndo();
}

/** Throws when there is nothing to revert. */
async function choose(store: UndoStore, wish: UndoQuery, request: UndoRequest, name: Namer): Promise<Selection> {
  for (const deadline = performance.now() + GRACE_MS; ; await new Promise((resolve) => setTimeout(resolve, 100))) {
    const selection = await select(await store.currentRecords(), wish);
    if (selection.running && performance.now() < deadline) continue;
    if (selection.running || selection.assessments.length === 0)
      throw new Failure('failed', nothingToRevert(selection, request, name));
    return selection;
  }
}
