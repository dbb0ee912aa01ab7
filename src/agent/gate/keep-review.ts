import type { Reach } from '../../command/effects/reach.js';
import type { Proposal } from '../../core/approval.js';
import type { Tried, TurnScope } from '../scope.js';
import { forCard } from './findings.js';
import { raisedRisk } from './raised-risk.js';
import type { Review } from './review.js';
import { reviewUndo, type UndoReview } from './undo-review.js';

/** For keeping what a script changed in the sandbox. Just those paths will change, as in an edit. */
export async function reviewKeeping(
  proposal: Extract<Proposal, { kind: 'other' }>,
  { rehearsal, facts }: Tried,
  { shell, openUndo, signal }: TurnScope,
): Promise<Review> {
  const { changes } = rehearsal;
  const changed = new Set(changes.map(({ path }) => path));
  const tops = changes.filter(({ path }) => !changed.has(path.slice(0, path.lastIndexOf('/'))));
  const paths = tops.map(({ path }) => ({ path, role: 'target' as const }));
  const reach: Reach = { cwd: facts.cwd, paths, openIn: [], isExact: true };
  const planUndo = async (): Promise<UndoReview | undefined> => openUndo && reviewUndo(reach, await openUndo(), signal);
  const undo = await planUndo();
  const raise = raisedRisk('change', changes, true, facts);
  return {
    proposal: { ...proposal, verb: 'keep' },
    kind: 'edit',
    risk: raise?.risk ?? 'change',
    mustAsk: false,
    undo,
    async lookAgain() {
      const now = await planUndo();
      return { holds: now?.possible === undo?.possible, undo: now };
    },
    shows: { place: await shell.place(), rehearsal: forCard(rehearsal) },
    notes: [raise?.reason, undo?.note].filter((note) => note !== undefined),
    warnings: [],
    faults: [],
  };
}
