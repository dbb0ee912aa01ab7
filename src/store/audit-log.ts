import { existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Proposal } from '../core/approval.js';
import type { CopilotEvent } from '../core/events.js';
import { appendLine, linesOf } from './json-lines.js';
import { withLock } from './locks.js';
import { writeStateText } from './state-file.js';

const VERSION = 1;
const MAX_BYTES = 20 * 1024 * 1024;
const [CURRENT, OLDER] = ['audit.jsonl', 'audit.1.jsonl'];
/** It stands near the start, so it is found in a torn line too. */
const CONVERSATION_FIELD = /"conversation":"([^"]*)"/;

export type AuditRecord = { type: string } & Record<string, unknown>;

/** Throws when the record cannot be written. */
export function appendAudit(
  stateFolder: string,
  conversation: string,
  record: AuditRecord,
  redact: (text: string) => string,
): void {
  const path = join(stateFolder, CURRENT);
  withLock(stateFolder, 'audit', () => {
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES) renameSync(path, join(stateFolder, OLDER));
    appendLine(path, { version: VERSION, time: new Date().toISOString(), conversation, ...record }, redact);
  });
}

export function removeAuditRecords(stateFolder: string, isDoomed: (conversation: string) => boolean): void {
  withLock(stateFolder, 'audit', () => {
    for (const path of [OLDER, CURRENT].map((name) => join(stateFolder, name)).filter(existsSync)) {
      const lines = [...linesOf(path)];
      const kept = lines.filter((line) => !isDoomed(CONVERSATION_FIELD.exec(line)?.[1] ?? ''));
      if (kept.length === 0) rmSync(path);
      else if (kept.length < lines.length) writeStateText(path, `${kept.join('\n')}\n`);
    }
  });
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
