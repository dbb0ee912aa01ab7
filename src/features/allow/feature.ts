import type { Feature } from '../../agent/feature.js';

const load = (): Promise<typeof import('./command.js')> => import('./command.js');

export const allow: Feature = {
  start: ({ conversation }) => ({
    commands: [
      {
        name: 'allow',
        argumentHint: '[[--project|--remove] PATTERN]',
        summary: 'Let a command run unasked, list those that do, or take one back',
        run: async (argument, { signal }) => (await load()).runAllow(argument, conversation.scopeFor(signal)),
        complete: async () => (await load()).completions(conversation.scopeFor(AbortSignal.any([]))),
      },
    ],
  }),
};
