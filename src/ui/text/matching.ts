import type { PickOption } from '../../core/session.js';

/** The options whose label has every word of the query, in any case. */
export function matching(options: readonly PickOption[], query: string): PickOption[] {
  const words = query.toLowerCase().split(/\s+/);
  return options.filter(({ label }) => {
    const lowered = label.toLowerCase();
    return words.every((word) => lowered.includes(word));
  });
}
