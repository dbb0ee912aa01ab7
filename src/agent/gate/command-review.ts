import { withoutPager } from '../../command/pagers.js';
import { applyPatterns } from '../../command/patterns.js';
import { footprintOf } from '../../command/preflight/footprint.js';
import { preflight } from '../../command/preflight/preflight.js';
import { whyUnfit } from '../../command/unfit.js';
import type { Proposal } from '../../core/approval.js';
import type { TurnScope } from '../scope.js';
import { previewCommand, stillHolds } from './command-preview.js';
import type { Refusal, Review, SecondLook } from './review.js';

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

  const [preview, checks] = await Promise.all([
    previewCommand(command, place, facts, scope),
    // Its findings quote the command to the model, so the secrets stay out.
    facts && !scope.raw ? preflight(proposal.command, facts) : { faults: [], doubts: [] },
  ]);
  const footprint = footprintOf(proposal.command, place, facts);
  const lookAgain = async (isRedrawn: boolean): Promise<SecondLook> => {
    const here = await shell.place();
    // In a shell that has moved or is busy, nothing will be typed.
    const isReady = facts && here.identity === place.identity && !here.busy;
    const now = await previewCommand(command, place, (isReady && (await shell.facts())) || facts, scope);
    const isRiskier = now.risk === 'danger' && preview.risk !== 'danger';
    return { holds: stillHolds(preview, now, isRedrawn), isRiskier, undo: now.undo };
  };
  const secretWarning =
    restored.length > 0 ? `The secret behind ${restored.join(', ')} is put back when it runs.` : 'It holds a secret.';
  return {
    proposal,
    kind: 'command',
    risk: preview.risk,
    pattern: applyPatterns(command, settings.commands, facts),
    mustAsk: holdsSecret || preview.shows === 'private' || !facts || footprint.warnings.length > 0,
    readsOutside: preview.shows !== undefined,
    runs: { command: footprint.enclose(command), place },
    undo: preview.undo,
    lookAgain,
    notes: [...preview.notes, ...footprint.notes],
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
