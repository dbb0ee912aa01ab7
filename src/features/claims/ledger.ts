import type { Card } from '../../core/approval.js';
import type { CopilotEvent } from '../../core/events.js';

export interface Deed {
  /** Absent for a tool that runs none. */
  command?: string;
  output: string;
  hasWorked: boolean;
  mayHaveChanged: boolean;
}

/** These only look, or add to what the model knows. Any other tool may change something without a card. */
const LOOKS = /^(?:(?:read|list|search)_\w+|request_tools|load_skill|recall|scratchpad|web_\w+|above_my_paygrade)$/;

/** What has been done for the current request, by the model or by the host. */
export class Ledger {
  request = '';
  deeds: Deed[] = [];
  private readonly cards = new Map<string | undefined, Card>();

  note(event: CopilotEvent): void {
    if (event.type === 'request' || event.type === 'forgotten') {
      [this.request, this.deeds] = [event.type === 'request' ? event.text : '', []];
      this.cards.clear();
    }
    if (event.type === 'proposal') this.cards.set(event.card.callId, event.card);
    if (event.type !== 'tool_result') return;
    const { callId, name, status, output, exitCode, changedNothing } = event;
    const card = this.cards.get(callId);
    const command = card?.proposal.kind === 'command' ? card.proposal.command : undefined;
    const hasWorked = status === 'ok';
    if (!hasWorked && exitCode === undefined) return;
    const isChange = card ? card.risk !== 'read' && card.proposal.kind !== 'send' : !LOOKS.test(name);
    // A line that fails at its end has done its first steps.
    const hasActed = hasWorked || /&&|[;\n]/.test(command ?? '');
    this.deeds.push({ command, output, hasWorked, mayHaveChanged: isChange && hasActed && !changedNothing });
  }
}
