import type { Reach } from '../../command/effects/reach.js';
import { type CheckpointPlan, watcherOf } from '../../undo/plan.js';
import { promiseOf, type UndoPromise } from '../../undo/promise.js';
import type { UndoStore } from '../../undo/store.js';
import type { TurnScope } from '../scope.js';

/** How far undo would reach, for the card and for the record. */
export interface UndoReview extends UndoPromise {
  store: UndoStore;
  cwd: string;
  project: string;
  /** Absent where no checkpoint can be taken. The record then says only that the step cannot be undone. */
  plan?: CheckpointPlan;
  /** Whether that checkpoint would see a change at the path. */
  watches?(path: string): boolean;
  /** Why it cannot be undone. */
  obstacle?: string;
  isOpenEnded?: boolean;
  mayOutlive?: boolean;
  /** Another of panemate's changes, which still runs in the project. `isLeft` when nobody waits for it any more. */
  blocker?: { name: string; isLeft: boolean };
}

export async function reviewUndo(reach: Reach, store: UndoStore, signal: AbortSignal): Promise<UndoReview> {
  const project = store.projectOf(reach.cwd);
  const plan = await store.plan(reach, signal);
  // A store that cannot be read shows itself when the copy is made.
  const running = await store.blockerOf(project, pathsOf(plan)).catch(() => undefined);
  return {
    ...promiseOf(plan, reach, store.home),
    store,
    cwd: reach.cwd,
    project,
    plan,
    watches: watcherOf(plan),
    obstacle: plan.isPartial ? undefined : plan.obstacle,
    isOpenEnded: reach.openIn.length > 0,
    mayOutlive: reach.detaches,
    blocker: running && { name: running.header.name, isLeft: running.header.running?.state === 'left' },
  };
}

export function withoutCheckpoint(obstacle: string, cwd: string, store: UndoStore): UndoReview {
  const note = `cannot be undone: ${obstacle}`;
  return { possible: false, note, isCostly: false, store, cwd, project: store.projectOf(cwd), obstacle };
}

/** Its record keeps an undo from passing over the call in silence. */
export async function reviewServerCall({ openUndo, shell }: TurnScope): Promise<UndoReview | undefined> {
  const [store, { cwd, remote }] = await Promise.all([openUndo?.(), shell.place()]);
  return store && withoutCheckpoint('an MCP server did it', (!remote && cwd) || store.home, store);
}

export function pathsOf(plan: CheckpointPlan | undefined): string[] {
  return plan ? [...plan.coverage.trees, ...plan.coverage.singles] : [];
}
