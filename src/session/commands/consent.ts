import type { Conversation } from '../../agent/conversation.js';
import { Failure } from '../../core/failure.js';
import type { SlashCommand, SlashReply } from '../../core/session.js';

export function consentCommand(conversation: Conversation): SlashCommand {
  return {
    name: 'consent',
    argumentHint: '[withdraw DESTINATION]',
    summary: 'List where text may go without a card, or withdraw one',
    run: async (argument) => consent(conversation, argument),
    complete: () => conversation.outbound.consents.map((destination) => `withdraw ${destination}`),
  };
}

function consent(conversation: Conversation, argument: string): SlashReply {
  const { outbound, models } = conversation;
  const [, destination] = /^withdraw\s+(.+)$/.exec(argument) ?? [];
  const listing =
    outbound.consents.length > 0
      ? `Allowed without a card: ${outbound.consents.join(', ')}.`
      : 'No destination has been allowed.';
  if (!argument) return { text: listing };
  if (!destination || !outbound.hasConsent(destination))
    throw new Failure('usage', `Write /consent withdraw DESTINATION. ${listing}`);
  outbound.withdraw(destination);
  conversation.announceStatus();
  const isMain = models.current?.destination === destination;
  return {
    text: `${destination} needs a card again.${isMain ? ' The main model is still there: /model switches away.' : ''}`,
  };
}
