import type { Risk } from '../../core/approval.js';

/** One verdict on one part of a line. */
export interface RiskFinding {
  risk: Risk;
  reason: string;
  /** It says only that an ordinary file is deleted, which a count tells better. */
  isDeletion?: boolean;
}

export function change(reason: string): RiskFinding {
  return { risk: 'change', reason };
}

export function danger(reason: string): RiskFinding {
  return { risk: 'danger', reason };
}

/** Text from the command, cut to fit in a reason. */
export function brief(text: string): string {
  const line = text.replace(/[\s\p{C}]+/gu, ' ');
  return line.length > 48 ? `${line.slice(0, 20)}…${line.slice(-27)}` : line;
}
