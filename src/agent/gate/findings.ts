import { structuredPatch } from 'diff';
import { reachOf } from '../../command/effects/reach.js';
import { deletesTooMuch } from '../../command/traps/shortfall.js';
import type { Risk } from '../../core/approval.js';
import type { CardRehearsal, Rehearsal, Rehearsed } from '../../core/rehearsal.js';
import type { ShellFacts } from '../../core/shell.js';
import { faultOf } from '../../sandbox/fault.js';
import { rehearseWith } from '../../sandbox/rehearse.js';
import { listChanges } from './change-list.js';
import { type Raise, raisedRisk } from './raised-risk.js';

/** What a rehearsal means for a card. */
export interface Findings {
  rehearsal: Rehearsal;
  /** As the card holds it. */
  shown: CardRehearsal;
  fault?: string;
  /** Where the fault's own is known. */
  cure?: string;
  raise?: Raise;
  /** It was skipped as any command would be. */
  hasNoSandbox?: boolean;
}

const MAX_LISTED = 200;
const MAX_LINES = 40;
const MAX_LINE_LENGTH = 500;
const MAX_DIFF_EDITS = 500;

/** Rejects only when the signal aborts. */
export async function findOut(
  { command, request, facts }: { command: string; request: string; facts: ShellFacts },
  risk: Risk,
  signal: AbortSignal,
): Promise<Findings> {
  const { rehearsal, hasNoSandbox } = await rehearseWith(command, facts, signal);
  if (rehearsal.status === 'skipped') return { rehearsal, shown: rehearsal, hasNoSandbox };
  const excess = deletesTooMuch(request, rehearsal.changes, facts);
  const fault = faultOf(command, rehearsal, facts.aliases) ?? excess?.what;
  const raise = raisedRisk(risk, rehearsal.changes, reachOf(command, facts).openIn.length > 0, facts);
  return { rehearsal, shown: forCard(rehearsal, fault), fault, cure: excess?.cure, raise };
}

export function forCard(
  { status, reason, exitCode, output, changes, texts }: Rehearsed,
  fault?: string,
): CardRehearsal {
  const listed = listChanges(changes);
  const counts = { created: 0, changed: 0, deleted: 0 };
  for (const { kind, files = 1 } of listed) counts[kind] += files;
  // The deletions matter most, and must not be the ones that are left out.
  const kept = (['deleted', 'changed', 'created'] as const).flatMap((kind) =>
    listed.filter((change) => change.kind === kind).slice(0, MAX_LISTED),
  );
  const lines = output.trim() ? output.replace(/\r?\n$/, '').split(/\r?\n/) : [];
  const diffs = texts.flatMap(({ path, before = '', after }) =>
    after ? { path, ...firstOf(diffOf(before, after)) } : [],
  );
  return { status, reason, exitCode, fault, counts, changes: kept, output: firstOf(lines), diffs };
}

function firstOf(lines: string[]): { lines: string[]; total: number } {
  return { lines: lines.slice(0, MAX_LINES).map((line) => line.slice(0, MAX_LINE_LENGTH)), total: lines.length };
}

/** Only the lines that differ. Each old line stands beside its new one, so that the first two rows tell the most. */
function diffOf(before: string, after: string): string[] {
  const marked = (mark: string, text: string): string[] => (text.match(/.+/g) ?? []).map((line) => mark + line);
  const patch = structuredPatch('', '', before, after, '', '', { context: 0, maxEditLength: MAX_DIFF_EDITS });
  const hunks = patch?.hunks.map(({ lines }) => lines) ?? [[...marked('-', before), ...marked('+', after)]];
  const hasOnlyCrlf = ![before, after].some((text) => /(?<!\r)\n/.test(text));
  return hunks
    .flatMap((lines) => {
      const [old = [], fresh = []] = ['-', '+'].map((mark) => lines.filter((line) => line.startsWith(mark)));
      return old.length === fresh.length ? old.flatMap((line, at) => [line, fresh[at] ?? '']) : [...old, ...fresh];
    })
    .map((line) => (hasOnlyCrlf ? line.replace(/\r$/, '') : line));
}
