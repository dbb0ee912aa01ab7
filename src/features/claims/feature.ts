import type { Feature } from '../../agent/feature.js';
import { Ledger } from './ledger.js';

/** Holds what a model says has happened against what the host saw. */
export const claims: Feature = {
  start() {
    const ledger = new Ledger();
    return {
      onEvent: (event) => ledger.note(event),
      async checkReply(reply, { thread }) {
        const { checkReply } = await import('./check.js');
        return checkReply(reply, ledger, thread.history);
      },
    };
  },
};
