import { NO_FILES, previewCommand } from '../../command/effects/preview.js';
import { MEGABYTE } from '../../command/effects/scope.js';
import { withoutPager } from '../../command/pagers.js';
import { applyPatterns } from '../../command/patterns.js';
import { footprintOf } from '../../command/preflight/footprint.js';
import { preflight } from '../../command/preflight/preflight.js';
import { type Rating, rateCommand } from '../../command/risk/rate.js';
import { hiddenFileShown } from '../../command/risk/shown-files.js';
import { whyUnfit } from '../../command/unfit.js';
import type { Proposal } from '../../core/approval.js';
import type { Place, ShellFacts } from '../../core/shell.js';
import type { TurnScope } from '../scope.js';
import type { Refusal, Review, UndoPlan } from './review.js';

const MAX_REASONS = 3;

type CommandProposal = Extract<Proposal, { kind: 'command' }>;

/** `isUsersOwn` for a command that they edited: it stays as they wrote it. */
export async function reviewCommand(
  proposed: CommandProposal,
  isUsersOwn: boolean,
  scope: TurnScope,
): Promise<Review | Refusal> {
  const { shell, vault, settings } = scope;
  const unfit = whyUnfit(proposed.command);
  if (unfit) return { refusal: unfit };
  // In this order, a move between the two makes the approval lapse.
  const first = await shell.place();
  const isKnown = (first.kind === 'hooked' || first.kind === 'subprocess') && !first.remote;
  const facts = isKnown ? await shell.facts() : undefined;
  // A line editor that gave no answer now counts as having no hooks.
  const place = isKnown && !facts ? await shell.place() : first;

  const canPage = !isUsersOwn && (place.kind === 'hooked' || place.kind === 'hookless');
  const proposal = canPage ? { ...proposed, command: withoutPager(proposed.command, place.program) } : proposed;
  const { text: command, restored, unresolved, unquotable } = vault.restoreInCommand(proposal.command, place.program);
  if (unresolved[0]) return { refusal: `${unresolved[0]} stands for a secret whose value is no longer known` };
  if (unquotable[0]) {
    return { refusal: `the value of ${unquotable[0]} cannot be quoted safely there. Put it in single quotes` };
  }
  const holdsSecret = restored.length > 0 || vault.holdsSecret(command);

  const [{ risk, reasons, ofFiles }, checks] = await Promise.all([
    rate(command, place, facts),
    // Its findings quote the command to the model, so the secrets stay out.
    facts && !scope.raw ? preflight(proposal.command, facts) : { faults: [], doubts: [] },
  ]);
  const { notes, undo, hasToldFiles } = risk === 'read' ? { notes: [] } : await foresee(command, place, facts, scope);
  const untold = reasons.filter(
    (reason) =>
      !(hasToldFiles && ofFiles?.includes(reason)) && !notes.some((note: string) => note.endsWith(`: ${reason}`)),
  );
  const shown = facts && risk !== 'danger' ? hiddenFileShown(command, facts) : undefined;
  const isPrivate = shown !== undefined && shown.hidden !== 'outside';
  const footprint = footprintOf(proposal.command, place, facts);
  const secretWarning =
    restored.length > 0 ? `The secret behind ${restored.join(', ')} is put back when it runs.` : 'It holds a secret.';
  return {
    proposal,
    kind: 'command',
    risk,
    pattern: applyPatterns(command, settings.commands, facts),
    mustAsk: holdsSecret || isPrivate || !facts || footprint.warnings.length > 0,
    readsOutside: shown !== undefined,
    runs: { command: footprint.enclose(command), place },
    undo,
    notes: [
      ...(shown && (risk === 'read' || isPrivate) ? [shown.reason] : []),
      ...(risk === 'read' ? [] : [...untold.slice(0, MAX_REASONS), ...notes]),
      ...footprint.notes,
    ],
    warnings: [
      ...checks.faults.map(({ message }) => message),
      ...footprint.warnings,
      ...checks.doubts,
      ...(holdsSecret ? [secretWarning] : []),
    ],
    faults: [
      ...checks.faults.map(({ message, help }) => [message, help].filter(Boolean).join('\n')),
      ...footprint.faults,
    ],
  };
}

async function rate(command: string, place: Place, facts: ShellFacts | undefined): Promise<Rating> {
  if (place.kind !== 'repl') return rateCommand(command, facts);
  // Rated as that program's argument, `DROP TABLE` at a psql prompt is as dangerous as in a shell.
  const rating = await rateCommand(`${place.program} -c '${command.replaceAll("'", "'\\''")}'`);
  return rating.risk === 'danger' ? rating : { risk: 'change', reasons: [] };
}

/** What is at stake, and whether it can be taken back. */
async function foresee(
  command: string,
  place: Place,
  facts: ShellFacts | undefined,
  { settings, openUndo }: TurnScope,
): Promise<{ notes: string[]; undo?: UndoPlan; hasToldFiles?: boolean }> {
  if (!facts) {
    const why = place.remote ? 'the shell is remote' : 'what this prompt will do is not known';
    return { notes: [`cannot be undone: ${why}`] };
  }
  // In eval nobody reads the card, and git must not be run on a tree that a model wrote unreviewed.
  if (!openUndo) return { notes: [] };
  const preview = (): ReturnType<typeof previewCommand> =>
    previewCommand(command, facts, { maxCopyBytes: settings.undo.max_copy_mb * MEGABYTE });
  const { stakes, undo } = await preview();
  if (undo.note === NO_FILES) return { notes: stakes };
  const notes = [...stakes, undo.note];
  if (!undo.possible) return { notes };
  const scopeNow: UndoPlan['scopeNow'] = async () => {
    const now = (await preview()).undo;
    return now.possible ? now.scope : undefined;
  };
  return { notes, undo: { isCostly: undo.isCostly, scopeNow }, hasToldFiles: stakes.length > 0 };
}
