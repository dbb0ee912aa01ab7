import type { CopilotEvent } from '../../core/events.js';
import type { CardRehearsal } from '../../core/rehearsal.js';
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
      const { id, callId = null, proposal, risk, targets, rehearsal } = event.card;
      const command = proposal.kind === 'command' ? proposal.command : undefined;
      return {
        id,
        call_id: callId,
        kind: proposal.kind === 'edits' ? 'edit' : proposal.kind,
        command,
        risk,
        targets,
        rehearsal: rehearsal && publicRehearsal(rehearsal),
      };
    }
    case 'card_update':
      return { id: event.card.id, rehearsal: event.card.rehearsal && publicRehearsal(event.card.rehearsal) };
    case 'answer':
      return { id: event.id, choice: event.choice };
    case 'tool_result':
      return {
        call_id: event.callId,
        name: event.name,
        status: event.status,
        output: event.output,
        changed: event.changed,
      };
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

/** With the names of `check --rehearse --json`. */
function publicRehearsal(rehearsal: CardRehearsal): object {
  if (!('counts' in rehearsal)) return rehearsal;
  const { status, exitCode = null, output, changes, reason, fault } = rehearsal;
  return {
    status,
    exit_code: exitCode,
    output: output.lines.map((line) => `${line}\n`).join(''),
    changes,
    reason,
    fault,
  };
}
