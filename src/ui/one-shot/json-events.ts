import type { CopilotEvent } from '../../core/events.js';
import { printableJson } from '../../privacy/control-characters.js';

/** The line that `--json` prints for an event. Empty for one that is not part of that contract. */
export function jsonLine(event: CopilotEvent): string {
  const fields = publicFields(event);
  if (!fields) return '';
  return `${printableJson({ type: event.type, ...fields })}\n`;
}

function publicFields(event: CopilotEvent): object | undefined {
  switch (event.type) {
    case 'text':
    case 'thinking':
      return { text: event.text };
    case 'tool_call':
      return { call_id: event.call.id, name: event.call.name, args: event.call.args };
    case 'proposal': {
      const { id, callId = null, proposal, risk } = event.card;
      const command = proposal.kind === 'command' ? proposal.command : undefined;
      return { id, call_id: callId, kind: proposal.kind === 'edits' ? 'edit' : proposal.kind, command, risk };
    }
    case 'answer':
      return { id: event.id, choice: event.choice };
    case 'tool_result':
      return { call_id: event.callId, name: event.name, status: event.status, output: event.output };
    case 'notice':
      return { message: event.message, disputes_reply: event.disputesReply };
    case 'error':
      return { message: event.message };
    case 'reply_from':
      return { type: 'notice', message: `The next reply is from ${event.source}.` };
    case 'countdown':
      return { type: 'notice', message: event.message };
    case 'done':
      return { reason: event.reason };
    default:
      return undefined;
  }
}
