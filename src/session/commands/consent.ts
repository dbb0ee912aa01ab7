import type { Conversation } from '../../agent/conversation.js';
import { Failure } from '../../core/failure.js';
import type { SlashCommand, SlashReply } from '../../core/session.js';

export function consentCommand(conversation: Conversation): SlashCommand {
  return {
    name: 'consent',
    argumentHint: '[withdraw DESTINATION]',
    summary: 'List where text may go without a card, or withdraw one',
    run: async (argument) => consent(conversation, argument),
    complete: () => conversation.exit.consents.map((destination) => `withdraw ${destination}`),
  };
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
