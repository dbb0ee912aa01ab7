import type { SlashCommand } from '../../core/session.js';
import type { Watcher } from './watcher.js';

export function watchCommand(watcher: Watcher): SlashCommand {
  return {
    name: 'watch',
    argumentHint: '[GOAL|off]',
    summary: 'Have the model look at new output, and speak up when it matters',
    complete: () => ['off'],
    async run(goal) {
      if (!goal) {
        const usage = 'Nothing is watched. Give a goal, as in: /watch tell me if a test fails';
        return { text: watcher.goal ? `Watching for: ${watcher.goal}. /watch off ends it.` : usage };
      }
      if (/^(off|stop)$/i.test(goal)) watcher.stop();
      else if (await watcher.start(goal))
        return { text: 'Watching. The model only speaks, and runs nothing. /watch off ends it.' };
      return { text: watcher.goal ? `Still watching for: ${watcher.goal}.` : 'Nothing is watched.' };
    },
  };
}
