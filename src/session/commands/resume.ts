import type { Conversation } from '../../agent/conversation.js';
import type { FeatureContext } from '../../agent/feature.js';
import { stateFolder } from '../../config/paths.js';
import { Failure } from '../../core/failure.js';
import type { SlashCommand, SlashReply, SlashUi } from '../../core/session.js';
import { type Chat, chatsIn, findChat, idsStartingWith, searchChats, take } from '../../store/chats.js';
import { takeBackProfile } from '../kept-profile.js';
import { chatLabel, chatList, recap } from './chat-text.js';

const LISTED = 10;
const OFFERED = 200;
const NONE_SAVED = 'No other conversation has been saved yet.';
const NO_MATCH = 'No other conversation has that id or those words. /resume lists the latest.';

export function resumeCommand({ conversation, environment, settings }: FeatureContext): SlashCommand {
  const folder = stateFolder(environment);
  const others = (chats: Iterable<Chat>, count: number): Chat[] =>
    take(chats, count + 1)
      .filter(({ id }) => id !== conversation.archive?.conversationId)
      .slice(0, count);

  async function resume(argument: string, { pick }: SlashUi): Promise<SlashReply | undefined> {
    if (argument && idsStartingWith(folder, argument.toLowerCase()).length > 0) return goOnWith(argument);
    const all = argument ? searchChats(folder, argument.split(/\s+/)) : chatsIn(folder);
    const chats = others(all, pick ? OFFERED : LISTED);
    if (chats.length === 0) throw new Failure('failed', argument ? NO_MATCH : NONE_SAVED);
    if (!pick) return { text: `${chatList(chats)}\n\n/resume ID goes on with one. The start of an id is enough.` };
    const options = chats.map((chat) => ({ label: chatLabel(chat), value: chat.id }));
    const id = await pick('Choose one, or type /resume ID', options);
    return id === undefined ? undefined : goOnWith(id);
  }

  function goOnWith(prefix: string): Promise<SlashReply> {
    const { id } = findChat(folder, prefix);
    conversation.stop();
    return conversation.inTurn(async () => {
      conversation.resume(id);
      if (conversation.status.profile === undefined) takeBackProfile(conversation, settings);
      return { text: describeResumed(conversation) };
    });
  }

  return {
    name: 'resume',
    argumentHint: '[ID|WORDS]',
    summary: 'Find a saved conversation, or go on with one',
    run: resume,
    complete: (prefix) => (prefix ? others(chatsIn(folder), LISTED).map(({ id }) => id) : []),
  };
}

/** Where the conversation that has just been resumed stands. */
export function describeResumed({ archive }: Conversation): string {
  return `Going on with conversation ${archive?.conversationId}.\n\n${recap(archive?.transcript() ?? [])}`;
}
