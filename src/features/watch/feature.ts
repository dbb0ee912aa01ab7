import type { Feature } from '../../agent/feature.js';
import { watchCommand } from './command.js';
import { Watcher } from './watcher.js';

export const watch: Feature = {
  start({ conversation, panes }) {
    const watcher = new Watcher(conversation);
    panes?.onOutput(() => watcher.noteActivity());
    panes?.onCommandEnd(() => watcher.noteActivity(true));
    return { commands: [watchCommand(watcher)], close: () => watcher.stop() };
  },
};
