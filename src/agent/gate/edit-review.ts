import { scopeOfFile } from '../../command/effects/file-scope.js';
import type { Proposal } from '../../core/approval.js';
import type { TurnScope } from '../scope.js';
import type { Refusal, Review } from './review.js';

type EditProposal = Extract<Proposal, { kind: 'edit' }>;

export async function reviewEdit(proposal: EditProposal, { shell, openUndo }: TurnScope): Promise<Review | Refusal> {
  const { remote, cwd = process.cwd() } = await shell.place();
  if (remote) return { refusal: "the shell is on another machine or account, so this machine's files are off" };
  const undo = openUndo && { isCostly: false, scopeNow: async () => scopeOfFile(proposal.path, cwd) };
  const notes = undo ? ['can be undone'] : [];
  return { proposal, kind: 'edit', risk: 'change', mustAsk: false, undo, notes, warnings: [], faults: [] };
}
