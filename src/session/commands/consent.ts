import type { Conversation } from '../../agent/conversation.js';
import { Failure } from '../../core/failure.js';
import type { SlashCommand, SlashReply } from '../../core/session.js';
import { OFFLINE_REASON } from '../../outbound/exit.js';

const DEFAULT_QUESTION = 'What is wrong, and what should be done next?';

export function outboundCommands(conversation: Conversation): SlashCommand[] {
  return [
    {
      name: 'escalate',
      argumentHint: '[QUESTION]',
      summary: 'Ask a stronger model, after seeing what would be sent',
      run: (question) => escalate(conversation, question),
    },
    {
      name: 'consent',
      argumentHint: '[withdraw DESTINATION]',
      summary: 'List where text may go without a card, or withdraw one',
      run: async (argument) => consent(conversation, argument),
      complete: () => conversation.exit.consents.map((destination) => `withdraw ${destination}`),
    },
  ];
}

async function escalate(conversation: Conversation, question: string): Promise<undefined> {
  if (conversation.exit.isOffline) throw new Failure('failed', `No stronger model can be asked: ${OFFLINE_REASON}.`);
  // For its message, when no key is set.
  conversation.models.sources.escalation?.();
  conversation.thread.addTools(['above_my_paygrade']);
  if (!conversation.thread.toolbox.find('above_my_paygrade')) {
    throw new Failure(
      'usage',
      '--tools leaves out above_my_paygrade. Add it there, or open the copilot without that flag.',
    );
  }
  const asked = question || DEFAULT_QUESTION;
  // Not awaited: from here on it is a turn like any other, which the pane shows and Esc stops.
  void conversation.send(asked, undefined, { name: 'above_my_paygrade', args: { question: asked } });
  return undefined;
}

function consent(conversation: Conversation, argument: string): SlashReply {
  const { exit, models } = conversation;
  const [, destination] = /^withdraw\s+(.+)$/.exec(argument) ?? [];
  const listing =
    exit.consents.length > 0
      ? `Allowed without a card: ${exit.consents.join(', ')}.`
      : 'No destination has been allowed.';
  if (!argument) return { text: listing };
  if (!destination || !exit.hasConsent(destination))
    throw new Failure('usage', `Write /consent withdraw DESTINATION. ${listing}`);
  exit.withdraw(destination);
  conversation.announceStatus();
  const isMain = models.current?.destination === destination;
  return {
    text: `${destination} needs a card again.${isMain ? ' The main model is still there: /model switches away.' : ''}`,
  };
}
