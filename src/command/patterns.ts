import type { ShellFacts } from '../core/shell.js';
import { isAllowed } from './patterns/allow.js';
import { denyingPattern } from './patterns/deny.js';

export interface Patterns {
  allow: readonly string[];
  deny: readonly string[];
}

export type PatternVerdict = { verdict: 'allow' } | { verdict: 'deny'; pattern: string };

/** What the user's patterns say of a line. `allow` knows nothing of risk: the caller must still stop a `danger`. */
export function applyPatterns(
  command: string,
  { allow, deny }: Patterns,
  facts?: ShellFacts,
): PatternVerdict | undefined {
  const pattern = deny.length > 0 ? denyingPattern(command, deny, facts) : undefined;
  if (pattern !== undefined) return { verdict: 'deny', pattern };
  return allow.length > 0 && isAllowed(command, allow, facts) ? { verdict: 'allow' } : undefined;
}
