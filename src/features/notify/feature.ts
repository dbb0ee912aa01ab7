import type { Feature } from '../../agent/feature.js';
import type { Notifier } from './notifier.js';

const WATCHED = ['request', 'proposal', 'answer', 'waiting', 'tool_result', 'task', 'done'];

export const notify: Feature = {
  start(context) {
    // Whoever runs `ask` is at its terminal, and a task's news is told by its session.
    if (!context.fork) return {};
    let notifier: Promise<Notifier> | undefined;
    return {
      onEvent(event) {
        if (!WATCHED.includes(event.type)) return;
        notifier ??= import('./notifier.js').then(({ Notifier }) => new Notifier(context));
        void notifier.then((loaded) => loaded.note(event));
      },
      close: async () => (await notifier)?.close(),
    };
  },
};
