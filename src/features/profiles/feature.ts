import type { Feature } from '../../agent/feature.js';
import { DEFAULT_PROFILE } from '../../config/profile.js';
import type { ModelChoice } from '../../core/model.js';

const PIN = 'profile';
const WITHDRAWN = "[The instructions of the user's earlier profile no longer apply.]";

/** The prompt is pinned like the user's rules: a small model's protocol has a system prompt of its own. */
export const profiles: Feature = {
  start({ conversation, settings }) {
    const usual: { choice?: ModelChoice } = {};
    return {
      commands: [
        {
          name: 'profile',
          argumentHint: '[NAME]',
          summary: 'Switch to a prompt, tools and model from the settings',
          run: async (name, ui) => (await import('./switch.js')).switchProfile(name, ui, conversation, settings, usual),
          complete: () => [...new Set([...Object.keys(settings.profiles), 'default'])],
        },
      ],
      onEvent({ type }) {
        const { profile, thread, archive } = conversation;
        if (type !== 'request' || !profile || profile.name === (thread.profile ?? DEFAULT_PROFILE)) return;
        thread.profile = profile.name;
        archive?.saveSoon({ type: 'profile', name: profile.name });
      },
      advisers: [
        {
          async standing(_place, { thread }) {
            const prompt = conversation.profile?.prompt;
            const text = prompt && `[The user's instructions for this conversation]\n${prompt}`;
            const earlier = thread.pinned(PIN);
            if (!earlier) return { [PIN]: text ?? '' };
            return { [PIN]: text && earlier.endsWith(text) ? earlier : [WITHDRAWN, text].filter(Boolean).join('\n') };
          },
        },
      ],
    };
  },
};
