import type { Conversation } from '../../agent/conversation.js';
import { switchModel } from '../../agent/switching.js';
import { DEFAULT_PROFILE, type Profile, profileNamed } from '../../config/profile.js';
import type { Settings } from '../../config/settings-schema.js';
import { Failure } from '../../core/failure.js';
import type { ModelChoice } from '../../core/model.js';
import type { SlashReply, SlashUi } from '../../core/session.js';

/** All of a profile is taken on, or none of it. `usual` keeps the model from before any profile chose one. */
export async function switchProfile(
  argument: string,
  { pick }: SlashUi,
  conversation: Conversation,
  settings: Settings,
  usual: { choice?: ModelChoice },
): Promise<SlashReply | undefined> {
  const name = argument || (await choose(pick, conversation, settings));
  if (typeof name !== 'string') return name;
  const next = profileNamed(name, settings);
  return conversation.inTurn(async (scope) => {
    scope.thread.offeredTools.requireKnown(next.tools ?? []);
    const [own, { current }] = [modelOf(conversation.profile), scope.models];
    if (!own) usual.choice = current && { provider: current.provider, model: current.name };
    const choice = modelOf(next) ?? (own && (usual.choice ?? {}));
    if (choice && !(await switchModel(choice, scope)))
      return { text: 'The profile was not changed, and nothing was sent.' };
    conversation.setProfile(next);
    const offered = scope.thread.offeredTools.specs.map((spec) => spec.name);
    return { text: `Profile ${describe({ ...next, tools: next.tools && offered })}.` };
  });
}

async function choose(
  pick: SlashUi['pick'],
  { profile: current }: Conversation,
  settings: Settings,
): Promise<string | SlashReply | undefined> {
  const names = Object.keys(settings.profiles);
  if (names.length === 0) {
    const cure = 'Add [profiles.NAME] to config.toml, with any of `prompt`, `tools`, `model` and `provider`.';
    throw new Failure('failed', 'There is no profile yet.', { cure });
  }
  const options = [...new Set([...names, DEFAULT_PROFILE])].map((name) => ({
    label: `${name === (current?.name ?? DEFAULT_PROFILE) ? '(in use) ' : ''}${describe(profileNamed(name, settings))}`,
    value: name,
  }));
  if (pick) return pick('Profiles', options);
  return { text: `${options.map(({ label }) => label).join('\n')}\n/profile NAME switches.`, format: 'list' };
}

function modelOf({ provider, model }: Partial<Profile> = {}): ModelChoice | undefined {
  return provider || model ? { provider, model } : undefined;
}

function describe({ name, prompt, tools, provider, model }: Profile): string {
  const parts = [
    [provider, model].filter(Boolean).join(' '),
    tools && (tools.join(', ') || 'no tools'),
    prompt && 'its own prompt',
  ];
  return `${name}: ${parts.filter(Boolean).join(' · ') || 'the usual prompt, tools and model'}`;
}
