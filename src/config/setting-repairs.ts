import type * as z from 'zod';

export type Table = Record<string, unknown>;

/** Takes stray spaces off every text but those in lists, where a pattern may need them. */
export function trimTexts(table: Table): void {
  for (const [key, value] of Object.entries(table)) {
    if (typeof value === 'string') table[key] = value.trim();
    else if (typeof value === 'object' && value !== null && !Array.isArray(value)) trimTexts(value as Table);
  }
}

/** Puts right, in `table`, the refused values that can mean only one thing: `"AUTO"`, `"8192"`, `"true"`. */
export function repairValues(table: Table, issues: readonly z.core.$ZodIssue[]): void {
  for (const issue of issues) {
    const meant =
      typeof issue.input === 'string' ? meaningOf(issue.input.normalize('NFKC').toLowerCase(), issue) : undefined;
    const key = issue.path.at(-1);
    if (meant === undefined || typeof key !== 'string') continue;
    const owner = issue.path.slice(0, -1).reduce((inner, step) => inner[String(step)] as Table, table);
    owner[key] = meant;
  }
}

function meaningOf(text: string, issue: z.core.$ZodIssue): unknown {
  if (issue.code === 'invalid_value') return issue.values.find((value) => String(value).toLowerCase() === text);
  if (issue.code !== 'invalid_type') return undefined;
  if (issue.expected === 'boolean' && /^(true|false)$/.test(text)) return text === 'true';
  // Not "8.192", which some write for 8192.
  return issue.expected === 'number' && /^\d+$/.test(text) ? Number(text) : undefined;
}
