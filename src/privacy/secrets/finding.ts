/** A secret in a text. `value` differs from the text between the ends only where a pane wrapped it. */
export interface SecretMatch {
  start: number;
  end: number;
  value: string;
}

export function findingAt(text: string, start: number, end: number): SecretMatch {
  return { start, end, value: text.slice(start, end) };
}

/** In order, and apart. Of two that overlap in part, one finding is made, so that no piece of either shows. */
export function mergeOverlaps(text: string, findings: SecretMatch[]): SecretMatch[] {
  const merged: SecretMatch[] = [];
  for (const finding of findings.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = merged.at(-1);
    if (!last || finding.start >= last.end) merged.push({ ...finding });
    else if (finding.end > last.end)
      Object.assign(last, { end: finding.end, value: text.slice(last.start, finding.end) });
  }
  return merged;
}
