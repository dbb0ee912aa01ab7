import { countDeletion, type Deletion } from '../../command/effects/deletions.js';
import { overwriteWarning } from '../../command/effects/overwrites.js';
import { changesNothing, type Reach, reachOf } from '../../command/effects/reach.js';
import type { Rating } from '../../command/risk/rate.js';
import { hiddenFileShown } from '../../command/risk/shown-files.js';
import type { Risk, Target } from '../../core/approval.js';
import type { Place, ShellFacts } from '../../core/shell.js';
import type { TurnScope } from '../scope.js';
import type { Findings } from './findings.js';
import { rateAt } from './rate-at.js';
import type { UndoReview } from './undo-review.js';

/** What a card says that a command will do. */
export interface CommandPreview {
  risk: Risk;
  reasons: string[];
  notes: string[];
  targets?: Target[];
  /** It shows the model a file from outside the project, or one that is private wherever it is. */
  shows?: 'outside' | 'private';
  deletion?: Deletion;
  /** The warning for a converter that writes onto files that exist. */
  overwrites?: string;
  undo?: UndoReview;
}

const MAX_REASONS = 3;
/** Files that never stop changing would call for one card after another. */
const TOLERATED_GROWTH = 1.25;

export async function previewCommand(
  command: string,
  place: Place,
  facts: ShellFacts | undefined,
  scope: TurnScope,
  findings?: Findings,
): Promise<CommandPreview> {
  const rating = raised(await rateAt(command, place, facts, scope), findings);
  const { risk, reasons, targets } = rating;
  const shown = facts && risk !== 'danger' ? await hiddenFileShown(command, facts, !!scope.openUndo) : undefined;
  const shows = shown && (shown.hidden === 'outside' ? 'outside' : 'private');
  const showing = shown && (risk === 'read' || shows === 'private') ? [shown.reason] : [];
  const effects =
    risk === 'read' ? { notes: [] } : await effectsOf(command, rating, place, facts, scope, touchedIn(findings));
  const overwrites = facts && risk !== 'read' ? overwriteWarning(command, facts) : undefined;
  return { risk, reasons, targets, shows, overwrites, ...effects, notes: [...showing, ...effects.notes] };
}

async function effectsOf(
  command: string,
  { reasons, ofDeletions }: Rating,
  place: Place,
  facts: ShellFacts | undefined,
  scope: TurnScope,
  touched: string[],
): Promise<Pick<CommandPreview, 'notes' | 'deletion' | 'undo'>> {
  // In eval nobody reads the card, and git must not be run on a tree that a model wrote unreviewed.
  const store = await scope.openUndo?.();
  const reach = store && reachIn(command, place, facts, scope);
  if (!store || (reach && changesNothing(reach) && touched.length === 0))
    return { notes: reasons.slice(0, MAX_REASONS) };

  const { reviewUndo, withoutCheckpoint } = await import('./undo-review.js');
  const why = place.remote ? 'the shell is remote' : 'what this prompt will do is not known';
  const undo = reach
    ? await reviewUndo({ ...reach, touched }, store, scope.signal)
    : withoutCheckpoint(why, (!place.remote && place.cwd) || store.home, store);
  const deletion = reach && facts && (await countDeletion(reach, facts.environment));
  // The count tells it better than `deletes notes.txt`.
  const untold = reasons.filter((reason) => !(deletion && ofDeletions?.includes(reason)) && reason !== undo.obstacle);
  return {
    deletion,
    undo,
    notes: [...untold.slice(0, MAX_REASONS), ...(deletion ? [deletion.note] : []), undo.note],
  };
}

/** Whether the rehearsal has raised the rating, or touched what the checkpoint would not hold. */
export function isOutdated({ risk, undo }: CommandPreview, findings: Findings): boolean {
  const isHeld = undo?.watches ?? (() => false);
  return findings.raise !== undefined || (risk !== 'read' && !touchedIn(findings).every(isHeld));
}

function touchedIn(findings: Findings | undefined): string[] {
  const rehearsal = findings?.rehearsal;
  return rehearsal && rehearsal.status !== 'skipped' ? rehearsal.changes.map(({ path }) => path) : [];
}

function raised(rating: Rating, findings: Findings | undefined): Rating {
  const raise = rating.risk === 'danger' ? undefined : findings?.raise;
  return raise
    ? { ...rating, risk: raise.risk, reasons: [`in the rehearsal it ${raise.reason}`, ...rating.reasons] }
    : rating;
}

/** `isRedrawn` when the card has been drawn again once already. */
export function stillHolds(was: CommandPreview, is: CommandPreview, isRedrawn: boolean): boolean {
  const gistOf = ({ risk, reasons, targets, shows, overwrites, undo }: CommandPreview): string =>
    JSON.stringify([
      risk,
      reasons,
      targets,
      shows,
      overwrites,
      undo?.possible,
      undo?.isCostly,
      undo?.plan?.folders,
      undo?.plan?.leftOut,
    ]);
  const isAboutSame = (key: 'files' | 'bytes'): boolean =>
    (is.deletion?.[key] ?? 0) <= (was.deletion?.[key] ?? 0) * TOLERATED_GROWTH;
  const deletesSame =
    was.deletion?.note === is.deletion?.note || (isRedrawn && isAboutSame('files') && isAboutSame('bytes'));
  return deletesSame && gistOf(was) === gistOf(is);
}

/** With no hooks, only the folder is known, and any name may be an alias. */
function reachIn(
  command: string,
  place: Place,
  facts: ShellFacts | undefined,
  { environment }: TurnScope,
): Reach | undefined {
  if (facts) return reachOf(command, facts);
  if (place.remote || place.kind === 'repl' || !place.cwd) return undefined;
  const guessed = {
    program: place.program,
    cwd: place.cwd,
    environment: { HOME: environment?.HOME },
    aliases: new Map(),
    functions: new Set<string>(),
  };
  const reach = reachOf(command, guessed);
  return { ...reach, openIn: [...new Set([...reach.openIn, reach.cwd])] };
}
