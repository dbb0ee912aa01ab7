import { oneLine } from '../../agent/wording/request.js';
import { Failure } from '../../core/failure.js';
import { counted, grouped } from '../../core/quantities.js';
import type { Watch, Watcher } from './watcher.js';

const EXAMPLE = 'Give a goal, as in: /watch tell me if a test fails';
const MAX_LISTED = 8;

export async function runWatch(argument: string, watcher: Watcher): Promise<string> {
  if (!argument) return watcher.current ? describe(watcher.current) : `Nothing is watched. ${EXAMPLE}`;
  const [, pane, goal] = /^(?:(%\d+)(?:\s+|$))?(.*)$/s.exec(argument) ?? [];
  if (!goal) throw new Failure('usage', `${pane} needs a goal, as in: /watch ${pane} tell me of new errors`);
  if (/^(off|stop)$/i.test(goal)) watcher.stop();
  else if (await watcher.start(goal, pane))
    return `Watching${pane ? ` ${pane}` : ''}. The model only speaks, and runs nothing. /watch off ends it.`;
  return watcher.current ? `Still watching for: ${watcher.current.goal}.` : 'Nothing is watched.';
}

function describe({ goal, pane, sifter, looks }: Watch): string {
  const kinds = sifter.urgentKinds;
  return [
    `Watching${pane ? ` ${pane}` : ''} for: ${goal}. /watch off ends it.`,
    `So far: ${counted(sifter.lines, 'line')}, ${counted(looks, 'model call')}.`,
    ...kinds.slice(0, MAX_LISTED).map(({ count, example }) => `${grouped(count)} × ${oneLine(example, 100)}`),
    ...(kinds.length > MAX_LISTED ? [`and ${counted(kinds.length - MAX_LISTED, 'more kind')}`] : []),
  ].join('\n');
}
