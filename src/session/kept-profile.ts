// A profile that the user has not just asked for gives its prompt and tools. Its model may be elsewhere, and takes /profile.
import { isDeepStrictEqual } from 'node:util';
import type { Conversation } from '../agent/conversation.js';
import { DEFAULT_PROFILE, profileNamed } from '../config/profile.js';
import type { Settings } from '../config/settings-schema.js';
import { messageOf } from '../core/failure.js';

/** After resuming, so that a conversation that could only read does not come back with every tool. */
export function takeBackProfile(conversation: Conversation, settings: Settings): void {
  const name = conversation.thread.profile;
  if (name && name !== DEFAULT_PROFILE) takeOn(name, conversation, settings, `It has the profile ${name} again.`);
}

/** After a change to the settings, within `inTurn`. */
export function followProfile(conversation: Conversation, settings: Settings): void {
  const { profile } = conversation;
  if (profile && !isDeepStrictEqual(profile, { ...settings.profiles[profile.name], name: profile.name }))
    takeOn(profile.name, conversation, settings, '');
}

function takeOn(name: string, conversation: Conversation, settings: Settings, news: string): void {
  const tell = (message: string): void => conversation.emit({ type: 'notice', message: message.trim() });
  try {
    const next = profileNamed(name, settings);
    const { provider, model } = conversation.profile ?? {};
    conversation.thread.offeredTools.requireKnown(next.tools ?? []);
    conversation.setProfile({ ...next, provider, model });
    const isOther = (next.provider || next.model) && (next.provider !== provider || next.model !== model);
    if (isOther) tell(`${news} /profile ${name} moves to its model, ${next.model ?? next.provider}.`);
    else if (news) tell(news);
  } catch (error) {
    tell(`The profile ${name} cannot be taken on, so the prompt and tools stay as they are. ${messageOf(error)}`);
  }
}
