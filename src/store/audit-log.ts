import { renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Proposal } from '../core/approval.js';
import type { CopilotEvent } from '../core/events.js';
import { appendLine } from './json-lines.js';

const VERSION = 1;
const MAX_BYTES = 20 * 1024 * 1024;

export type AuditRecord = { type: string } & Record<string, unknown>;

/** Throws when the record cannot be written. */
export function appendAudit(
  stateFolder: string,
  conversation: string,
  record: AuditRecord,
  redact: (text: string) => string,
): void {
  const path = join(stateFolder, 'audit.jsonl');
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES)
    renameSync(path, join(stateFolder, 'audit.1.jsonl'));
  appendLine(path, { version: VERSION, time: new Date().toISOString(), conversation, ...record }, redact);
}

/** The record of an event, for the events that are audited. */
export function auditRecordOf(event: CopilotEvent): AuditRecord | undefined {
  switch (event.type) {
    case 'proposal': {
      const { id, callId, proposal, risk, place, choices } = event.card;
      const where = { user: place?.user, host: place?.host, cwd: place?.cwd };
      return {
        type: 'proposal',
        id,
        call_id: callId,
        ...withoutContents(proposal),
        risk,
        ...where,
        asked: choices.length > 0,
      };
    }
    case 'answer':
      return { type: 'answer', id: event.id, choice: event.choice };
    case 'tool_result':
      return { type: 'result', call_id: event.callId, name: event.name, status: event.status, output: event.output };
    default:
      return undefined;
  }
}

function withoutContents(proposal: Proposal): object {
  return proposal.kind === 'edit' ? { kind: proposal.kind, path: proposal.path } : proposal;
}
