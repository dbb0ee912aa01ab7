import { mergeOverlaps, type SecretMatch } from './finding.js';
import { findSecrets } from './recognise.js';

export const CUT_SECRET = '[... secret cut ...]';

/**
 * What is kept of a text whose ends are thrown away before any vault sees it.
 * A secret that only those ends give away goes with them.
 */
export function keptPart(before: string, kept: string, after: string): string {
  if (!before && !after) return kept;
  const whole = before + kept + after;
  const inKept = mergeOverlaps(whole, findSecrets(whole))
    .map(({ start, end }) => ({
      start: Math.max(0, start - before.length),
      end: Math.min(kept.length, end - before.length),
    }))
    .filter(({ start, end }) => start < end);
  if (inKept.length === 0) return kept;
  const isFoundAlone = new Uint8Array(kept.length);
  for (const { start, end } of findSecrets(kept)) isFoundAlone.fill(1, start, end);
  const orphans = inKept.filter(({ start, end }) => isFoundAlone.subarray(start, end).includes(0));
  return cutOut(kept, orphans);
}

export function withoutSecrets(text: string): string {
  return cutOut(text, mergeOverlaps(text, findSecrets(text)));
}

function cutOut(text: string, spans: Pick<SecretMatch, 'start' | 'end'>[]): string {
  const pieces = spans.map(({ start }, index) => text.slice(spans[index - 1]?.end ?? 0, start));
  return [...pieces, text.slice(spans.at(-1)?.end ?? 0)].join(CUT_SECRET);
}
