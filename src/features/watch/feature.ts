import type { Feature } from '../../agent/feature.js';
import type { Watcher } from './watcher.js';

export const watch: Feature = {
  start({ conversation, panes }) {
    let watcher: Watcher | undefined;
    return {
      commands: [
        {
          name: 'watch',
          argumentHint: '[[%PANE] GOAL|off]',
          summary: 'Have the model look at new output, and speak up when it matters',
          complete: () => ['off'],
          async run(argument) {
            const [{ Watcher }, { runWatch }] = await Promise.all([import('./watcher.js'), import('./command.js')]);
            watcher ??= new Watcher(conversation, panes);
            return { text: await runWatch(argument, watcher) };
          },
        },
      ],
      close: () => watcher?.stop(),
    };
  },
};
