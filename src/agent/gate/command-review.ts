import { withoutPager } from '../../command/pagers.js';
import { applyPatterns } from '../../command/patterns.js';
import { footprintOf } from '../../command/preflight/footprint.js';
import { type Preflight, preflight } from '../../command/preflight/preflight.js';
import { misquotation, overreach } from '../../command/traps/contradiction.js';
import { mendCommand } from '../../command/traps/mend.js';
import { whyUnfit } from '../../command/unfit.js';
import type { Proposal } from '../../core/approval.js';
import type { Place } from '../../core/shell.js';
import { wantsOverwrite } from '../../text/wish.js';
import type { TurnScope } from '../scope.js';
import { coversLine, grantsAt } from './allowances.js';
import { type CommandPreview, isOutdated, previewCommand, stillHolds } from './command-preview.js';
import type { Findings } from './findings.js';
import { firstVisitNotes, type Refusal, type Review, type SecondLook } from './review.js';

type CommandProposal = Extract<Proposal, { kind: 'command' }>;

const CLEARS = /^\s*clear\s*(?:;|&&)\s*/;
const NOT_REHEARSED = { status: 'skipped', reason: 'the shell is remote' } as const;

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

  const request = isUsersOwn ? '' : untouchedRequest(scope);
  // A fix runs the user's failed command again, and only that very command can show that it is mended.
  const isRerun = scope.thread.failures.open.some(({ command }) => command.replace(CLEARS, '') === proposed.command);
  const asked = scope.thread.history.findLast((entry) => entry.request)?.request ?? '';
  const isModels = !isUsersOwn && !isRerun && !asked.includes(`\`${proposed.command}\``) && !scope.raw;
  const mend = facts && isModels ? mendCommand(proposed.command, request, facts) : undefined;
  const proposal = isUsersOwn ? proposed : { ...proposed, command: unpaged(mend?.command ?? proposed.command, place) };
  const mends = mend?.reasons.map((reason) => `mended: ${reason}`) ?? [];
  const { text: command, restored, unresolved, unquotable } = vault.restoreInCommand(proposal.command, place.program);
  if (unresolved[0]) return { refusal: `${unresolved[0]} stands for a secret whose value is no longer known` };
  if (unquotable[0]) {
    return { refusal: `the value of ${unquotable[0]} cannot be quoted safely there. Put it in single quotes` };
  }
  const holdsSecret = restored.length > 0 || vault.holdsSecret(command);

  const [preview, checks] = await Promise.all([
    previewCommand(command, place, facts, scope),
    // Its findings quote the command to the model, so the secrets stay out.
    facts && !scope.raw ? preflight(proposal.command, facts) : ({ faults: [], doubts: [] } as Preflight),
  ]);
  const contradiction =
    facts && isModels && (misquotation(proposal.command, request, facts.cwd) ?? overreach(proposal.command, asked));
  if (contradiction) checks.faults.push({ message: contradiction });
  const footprint = footprintOf(proposal.command, place, facts);
  const grants = grantsAt(place, scope);
  const allow = [...settings.commands.allow, ...grants.flatMap(({ text, isExact }) => (isExact ? [] : text))];
  const pattern =
    applyPatterns(command, { allow, deny: settings.commands.deny }, facts) ??
    (grants.some((grant) => coversLine(grant, command, place, scope)) ? ({ verdict: 'allow' } as const) : undefined);
  const secretWarning =
    restored.length > 0 ? `The secret behind ${restored.join(', ')} is put back when it runs.` : 'It holds a secret.';

  const reviewOf = (shown: CommandPreview, findings?: Findings): Review => ({
    proposal,
    kind: 'command',
    risk: shown.risk,
    pattern,
    mustAsk:
      holdsSecret ||
      shown.shows === 'private' ||
      !facts ||
      footprint.warnings.length > 0 ||
      (!!shown.overwrites && !wantsOverwrite(asked)),
    readsOutside: shown.shows !== undefined,
    runs: { command: footprint.enclose(command), place },
    targets: shown.targets,
    undo: shown.undo,
    async lookAgain(isRedrawn): Promise<SecondLook> {
      const here = await shell.place();
      // In a shell that has moved or is busy, nothing will be typed.
      const isReady = facts && here.identity === place.identity && !here.busy;
      const now = await previewCommand(command, place, (isReady && (await shell.facts())) || facts, scope, findings);
      const isRiskier = now.risk === 'danger' && shown.risk !== 'danger';
      return { holds: stillHolds(shown, now, isRedrawn), isRiskier, undo: now.undo };
    },
    shows: place.remote && scope.rehearses && shown.risk !== 'read' ? { rehearsal: NOT_REHEARSED } : undefined,
    isMended: mends.length > 0,
    notes: [...mends, ...shown.notes, ...footprint.notes, ...firstVisitNotes(place)],
    warnings: [
      ...checks.faults.map(({ message }) => message),
      ...(findings?.fault && checks.faults.length === 0 ? [`It failed in the rehearsal: ${findings.fault}`] : []),
      ...footprint.warnings,
      ...(shown.overwrites ? [shown.overwrites] : []),
      ...checks.doubts,
      ...(holdsSecret ? [secretWarning] : []),
    ],
    faults: [
      ...checks.faults.map(({ message, help }) => [message, help].filter(Boolean).join('\n')),
      ...footprint.faults,
    ],
    rehearsal: findings?.rehearsal,
  });
  const reviewWith = async (findings: Findings): Promise<Review> =>
    reviewOf(
      isOutdated(preview, findings) ? await previewCommand(command, place, facts, scope, findings) : preview,
      findings,
    );
  const obstacle = holdsSecret ? 'it holds a secret' : undefined;
  return { ...reviewOf(preview), rehearsable: facts && { command, request, facts, obstacle, reviewWith } };
}

/** The user's words, until a call has been answered. A later command does only a part of them. */
function untouchedRequest({ thread }: TurnScope): string {
  return thread.history.findLast(({ request, message }) => request || message.role === 'tool')?.request ?? '';
}

function unpaged(command: string, place: Place): string {
  return place.kind === 'hooked' || place.kind === 'hookless' ? withoutPager(command, place.program) : command;
}
