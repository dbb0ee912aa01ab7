import type { CallScope, TurnScope } from '../../agent/scope.js';
import { SCRATCHPAD } from '../../agent/thread.js';
import { fence } from '../../agent/wording/request.js';
import { Failure } from '../../core/failure.js';
import type { MemoryCapabilities } from '../../registry/capabilities/memory.js';
import type { ToolResult } from '../../registry/contract.js';
import { listFacts } from '../../store/facts.js';
import { linesWithin, relevantFacts } from './relevance.js';
import { factOf, isAskedFor, remember } from './remembering.js';

const MAX_RECALLED_BYTES = 1500;
const MAX_SCRATCHPAD_BYTES = 4000;
/** Compaction has room for that much of it. */
const SCRATCHPAD_BYTES_PER_TOKEN = 1 / 6;

export function capabilities(call: CallScope): MemoryCapabilities {
  const { scope } = call;
  const result = (output: string): ToolResult => ({ action: 'result', output });
  return {
    remember: (fact) => save(fact, call),
    recall: (query = '') => result(recall(query, scope)),
    scratchpad: (text) => result(scratchpad(text, scope)),
  };
}

async function save(text: string, { scope, approved }: CallScope): Promise<ToolResult> {
  const [folder, fact] = [memoryFolder(scope), factOf(text, scope.vault)];
  const request = scope.thread.history.findLast((entry) => entry.request)?.request ?? '';
  const summary = `Remember, in every project: ${fact}`;
  if (!isAskedFor(fact, request) && !(approved?.kind === 'other' && approved.summary === summary)) {
    return { action: 'propose', proposal: { kind: 'other', summary } };
  }
  return { action: 'result', output: (await remember(fact, folder, scope.vault)) ? 'Saved.' : 'It was saved already.' };
}

function memoryFolder({ stateFolder }: TurnScope): string {
  if (!stateFolder) throw new Failure('failed', 'There is no memory here. Go on without it.');
  return stateFolder;
}

function recall(query: string, scope: TurnScope): string {
  const facts = listFacts(memoryFolder(scope));
  if (facts.length === 0) return 'Nothing has been saved yet.';
  const matching = relevantFacts(facts, query);
  const found = matching.length > 0 ? matching : facts.toReversed();
  const lines = linesWithin(found, Math.min(MAX_RECALLED_BYTES, scope.thread.budget.askedBytes));
  const parts = [
    query.trim() && matching.length === 0 && 'No fact has those words. The latest are:',
    ...lines,
    lines.length < found.length && `[${found.length - lines.length} more. Other words may find them.]`,
  ];
  return parts.filter(Boolean).join('\n');
}

function scratchpad(text: string | undefined, { thread }: TurnScope): string {
  // Small models give an empty string for an argument that they mean to leave out.
  if (!text?.trim()) return thread.pinned(SCRATCHPAD) ?? 'The scratchpad is empty.';
  const maxBytes = Math.min(MAX_SCRATCHPAD_BYTES, Math.floor(thread.budget.window * SCRATCHPAD_BYTES_PER_TOKEN));
  const bytes = Buffer.byteLength(text);
  if (bytes > maxBytes) throw new Failure('failed', `Not saved: it has ${bytes} bytes. Shorten it to ${maxBytes}.`);
  thread.pin(SCRATCHPAD, fence('scratchpad', text.trim()));
  return 'Saved.';
}
