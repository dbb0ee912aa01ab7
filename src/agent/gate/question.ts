import type { Answer, Choice, Proposal } from '../../core/approval.js';

/** What panemate itself asks before it does what the user has told it to, such as an undo. No mode refuses it. */
export interface Question {
  proposal: Extract<Proposal, { kind: 'other' | 'send' }>;
  notes?: string[];
  warnings: string[];
  /** The flag that answers it with yes. */
  coveredBy?: 'yes' | 'online' | 'sendPictures';
  /** Beside yes and no. */
  choices?: Choice[];
}

export function isYes({ choice }: Answer): boolean {
  return choice === 'approve' || choice === 'allow_always';
}
