import type { Conversation } from '../../agent/conversation.js';
import type { FeatureContext } from '../../agent/feature.js';
import { stateFolder } from '../../config/paths.js';
import { Failure } from '../../core/failure.js';
import type { SlashCommand, SlashReply } from '../../core/session.js';
import { type Chat, chatsIn, findChat, idsStartingWith, searchChats, take } from '../../store/chats.js';
import { chatList, recap } from './chat-text.js';

const LISTED = 10;

export function resumeCommand({ conversation, environment }: FeatureContext): SlashCommand {
  const folder = stateFolder(environment);
  const others = (chats: Iterable<Chat>): Chat[] =>
    take(chats, LISTED + 1)
      .filter(({ id }) => id !== conversation.archive?.conversationId)
      .slice(0, LISTED);

  async function resume(argument: string): Promise<SlashReply> {
    if (!argument) return offer(others(chatsIn(folder)), 'No other conversation has been saved yet.');
    if (idsStartingWith(folder, argument.toLowerCase()).length === 0) {
      const found = others(searchChats(folder, argument.split(/\s+/)));
      return offer(found, `No other conversation has that id or those words. /resume lists the latest.`);
    }
    const { id } = findChat(folder, argument);
    conversation.stop();
    return conversation.inTurn(async () => {
      conversation.resume(id);
      return { text: describeResumed(conversation) };
    });
  }

  return {
    name: 'resume',
    argumentHint: '[ID|WORDS]',
    summary: 'Find a saved conversation, or go on with one',
    run: resume,
    complete: (prefix) => (prefix ? others(chatsIn(folder)).map(({ id }) => id) : []),
  };
}

/** Where the conversation that has just been resumed stands. */
export function describeResumed({ archive }: Conversation): string {
  return `Going on with conversation ${archive?.conversationId}.\n\n${recap(archive?.transcript() ?? [])}`;
}

function offer(chats: readonly Chat[], ifNone: string): SlashReply {
  if (chats.length === 0) throw new Failure('failed', ifNone);
  return { text: `${chatList(chats)}\n\n/resume ID goes on with one. The start of an id is enough.` };
}
