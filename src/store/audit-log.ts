import { existsSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Proposal } from '../core/approval.js';
import type { CopilotEvent } from '../core/events.js';
import { isFields, parseJson } from '../stream/json-value.js';
import { withLock } from '../system/lock.js';
import { writeWhole } from '../system/write-file.js';
import { appendLine, linesOf } from './json-lines.js';

const VERSION = 1;
const KEPT_MS = 366 * 24 * 60 * 60 * 1000;
/** Keeps a file small enough to rewrite. It removes nothing. */
const FILE_BYTES = 20 * 1024 * 1024;
/** These stand near the start, so they are found in a torn line too. */
const [TIME_FIELD, CONVERSATION_FIELD] = [/"time":"([^"]*)"/, /"conversation":"([^"]*)"/];

export type AuditRecord = { type: string } & Record<string, unknown>;

const pathOf = (stateFolder: string, number: number): string =>
  join(stateFolder, number === 0 ? 'audit.jsonl' : `audit.${number}.jsonl`);

/** The record with its time, which is now, however long it waits to be written. */
export function auditEntry(conversation: string, record: AuditRecord): AuditRecord {
  return { version: VERSION, time: new Date().toISOString(), conversation, ...record };
}

/** Takes each entry off the list as it is written, which is at once unless another panemate holds the log. */
export function appendAudit(
  stateFolder: string,
  entries: AuditRecord[],
  redact: (text: string) => string,
): Promise<void> {
  return withLock(stateFolder, 'audit', () => {
    if (isFinished(pathOf(stateFolder, 0))) startNewFile(stateFolder);
    removeExpired(stateFolder);
    for (let entry = entries[0]; entry; entry = entries[0]) {
      appendLine(pathOf(stateFolder, 0), entry, redact);
      entries.shift();
    }
  });
}

/** The latest first. A line that lacks one of the texts, in any case, is not parsed. */
export function* auditRecordsWith(stateFolder: string, texts: readonly string[]): Generator<AuditRecord> {
  const wanted = texts.map((text) => JSON.stringify(text.toLowerCase()).slice(1, -1));
  for (const number of existsSync(stateFolder) ? fileNumbers(stateFolder).reverse() : []) {
    for (const line of [...linesOf(pathOf(stateFolder, number))].reverse()) {
      const record = wanted.every((text) => line.toLowerCase().includes(text)) && parseJson(line);
      if (isFields(record) && typeof record.type === 'string') yield record as AuditRecord;
    }
  }
}

export function removeAuditRecords(stateFolder: string, isDoomed: (conversation: string) => boolean): Promise<void> {
  return withLock(stateFolder, 'audit', async () => {
    for (const path of auditFiles(stateFolder)) {
      const lines = [...linesOf(path)];
      const kept = lines.filter((line) => !isDoomed(CONVERSATION_FIELD.exec(line)?.[1] ?? ''));
      if (kept.length === 0) rmSync(path);
      else if (kept.length < lines.length) await writeWhole(path, `${kept.join('\n')}\n`, { isPrivate: true });
    }
  });
}

/** The oldest first. */
export function auditFiles(stateFolder: string): string[] {
  return (existsSync(stateFolder) ? fileNumbers(stateFolder) : []).map((number) => pathOf(stateFolder, number));
}

/** The oldest file, which has the highest number, first. */
function fileNumbers(stateFolder: string): number[] {
  const found = readdirSync(stateFolder).map((name) => /^audit(?:\.([1-9]\d*))?\.jsonl$/.exec(name));
  return found.flatMap((match) => (match ? Number(match[1] ?? 0) : [])).sort((a, b) => b - a);
}

function isFinished(path: string): boolean {
  if (!existsSync(path)) return false;
  const [first = ''] = linesOf(path);
  return statSync(path).size > FILE_BYTES || Date.parse(TIME_FIELD.exec(first)?.[1] ?? '') < Date.now() - KEPT_MS;
}

function startNewFile(stateFolder: string): void {
  for (const number of fileNumbers(stateFolder))
    renameSync(pathOf(stateFolder, number), pathOf(stateFolder, number + 1));
}

/** A file goes once even its last record is past the time. */
function removeExpired(stateFolder: string): void {
  for (const path of auditFiles(stateFolder)) {
    if (statSync(path).mtimeMs < Date.now() - KEPT_MS) rmSync(path);
  }
}

/** The record of an event, for the events that are audited. */
export function auditRecordOf(event: CopilotEvent): AuditRecord | undefined {
  switch (event.type) {
    case 'proposal': {
      const { id, callId, proposal, risk, place, choices } = event.card;
      const { user, host, cwd, program, remote } = place ?? {};
      const where = { user, host, cwd, program, remote };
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
    case 'tool_result': {
      const { callId, name, status, exitCode, output } = event;
      return { type: 'result', call_id: callId, name, status, exit_code: exitCode, output };
    }
    default:
      return undefined;
  }
}

function withoutContents(proposal: Proposal): object {
  if (proposal.kind === 'edits') return { kind: 'edit', paths: proposal.files.map(({ path }) => path) };
  return proposal.kind === 'edit' ? { kind: proposal.kind, path: proposal.path } : proposal;
}
