import { CUT_MARK, streamReply } from '../../agent/reply.js';
import type { CallScope, TurnScope } from '../../agent/scope.js';
import { Failure } from '../../core/failure.js';
import type { ChatModel } from '../../core/model.js';
import type { ToolResult } from '../../registry/contract.js';
import type { Capabilities } from '../../registry/host.js';
import { soleShellBlock } from '../../stream/shell-block.js';
import { ESCALATION_PROMPT, writeBrief } from './brief.js';

const MAX_SUGGESTIONS = 5;
const CODE_BLOCK = /^([ \t]*)(`{3,}|~{3,})[^\n]*\n[\s\S]*?^\1\2[ \t]*$/gm;

export function capabilities(call: CallScope): Capabilities['escalation'] {
  return { propose: (question) => propose(question, call), sendApproved: () => sendApproved(call) };
}

async function propose(question: string, { scope, place }: CallScope): Promise<ToolResult> {
  const { thread, vault } = scope;
  const destination = addressOf(await reachHelper(scope));
  // Redacted before it is cut, since half of a secret is no longer recognised.
  const text = writeBrief(question, thread, place, (raw) => vault.redact(raw).text);
  return { action: 'propose', proposal: { kind: 'send', destination, text } };
}

async function sendApproved({ scope, approved, suggest }: CallScope): Promise<ToolResult> {
  const model = await reachHelper(scope);
  if (approved?.kind !== 'send' || approved.destination !== addressOf(model)) {
    throw new Failure('failed', 'Nothing has been approved for that model, so nothing was sent.');
  }
  scope.emit({ type: 'reply_from', source: model.name });
  const request = {
    system: ESCALATION_PROMPT,
    tools: [],
    messages: [{ role: 'user', content: approved.text } as const],
  };
  const { text, reason } = await streamReply(model, request, scope);
  if (!text.trim()) throw new Failure('failed', `${model.name} gave an empty answer. Ask again, in other words.`);
  const commands = (text.match(CODE_BLOCK) ?? []).flatMap((block) => soleShellBlock(block) ?? []);
  suggest([...new Set(commands)].slice(0, MAX_SUGGESTIONS));
  return { action: 'result', output: `${model.name} answered:\n${text}${reason === 'length' ? `\n${CUT_MARK}` : ''}` };
}

/** Not redacted again: the gate has redacted and recorded the brief, and those very bytes must leave. */
function reachHelper({ models: { sources }, signal }: TurnScope): Promise<ChatModel> {
  if (!sources.escalation) throw new Failure('failed', 'No stronger model can be asked here.');
  return sources.connect(signal, sources.escalation());
}

function addressOf({ name, destination }: ChatModel): string {
  return destination ? `${name} at ${destination}` : `${name} on this machine`;
}
