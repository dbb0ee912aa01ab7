import { FindSymbol } from '../../../tools/find-symbol.js';
import type { Feature } from '../../agent/feature.js';
import type { Servers } from './servers.js';

/** Every question about a name has one of these. */
const CUE = /\b(?:where|call(?:s|ers)|uses|usages?|references|definition|find_symbol)\b/i;

export const languageServers: Feature = {
  tools: [FindSymbol],
  start(context) {
    let loading: Promise<Servers> | undefined;
    const servers = (): Promise<Servers> =>
      (loading ??= import('./servers.js').then(({ Servers }) => new Servers(context)));
    return {
      advisers: [
        {
          forRequest: async (request, place, scope) =>
            CUE.test(request) && (await import('./questions.js')).mayAskOfName(request)
              ? (await import('./advice.js')).advise(request, await servers(), { place, scope })
              : undefined,
        },
      ],
      capabilities: { code: async (call) => (await import('./capabilities.js')).capabilities(await servers(), call) },
      onEvent(event) {
        if (event.type === 'command_reply') void loading?.then(({ pool }) => pool.dropUntrusted());
        // The server loads while the user reads the card.
        const proposal = event.type === 'proposal' ? event.card.proposal : undefined;
        if (proposal?.kind === 'edit' || proposal?.kind === 'edits')
          void servers().then((loaded) => loaded.warm(proposal).catch(() => {}));
      },
      close: async () => (await loading)?.pool.close(),
    };
  },
};
