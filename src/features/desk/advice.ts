import type { Advice } from '../../agent/adviser.js';
import type { TurnScope } from '../../agent/scope.js';
import { fence, oneLine } from '../../agent/wording/request.js';
import { homeFolder } from '../../config/paths.js';
import { briefPath } from '../../system/paths.js';
import { isEditor, isInteractiveShell } from '../../terminal/pane/observe/programs.js';
import type { PaneListing, PaneSet } from '../../terminal/pane/pane-set.js';

const NAMES_A_PANE =
  /\bpanes?\b|(?<![\w%])%\d+\b|\b(?:other|another|next|second|left|right|top|bottom|upper|lower|which) (?:tmux )?(?:window|tab|terminal|shell|split)s?\b|\b(?:window|tab) \d|\btmux (?:window|session)/i;
/** These matter only if something is at work in another pane. */
const MAY_RUN_ELSEWHERE =
  /\b(?:server|watcher|worker|backend|(?<!git )logs?|running|listening|localhost|crash\w*|port \d+|already in use|connection refused|(?:done|finished) yet|still (?:up|going))\b/i;
const MAX_LISTED = 6;
const MAX_READ = 2000;

/** Tells the model of the other panes, for a request that may be about one. */
export async function adviseOn(request: string, panes: PaneSet, scope: TurnScope): Promise<Advice | undefined> {
  const text = request.slice(0, MAX_READ);
  const all = await panes.list().catch(() => []);
  const words = new Set(text.toLowerCase().split(/[^\w%-]+/));
  const working = all.filter(
    ({ program: name }) => !isInteractiveShell({ name, args: [] }) && !isEditor({ name, args: [] }),
  );
  const isNamed = ({ id, program }: PaneListing): boolean => words.has(id) || words.has(program.toLowerCase());
  const asksOutright = NAMES_A_PANE.test(text);
  // An interpreter's name is in many a request that has nothing to do with the pane that runs it.
  const named = working.filter(
    (pane) => isNamed(pane) && !/^(?:node|python\d?|git|less|ssh|make|go|find|cat|sleep)$/.test(pane.program),
  );
  const relevant = asksOutright ? all : MAY_RUN_ELSEWHERE.test(text) ? working : named;
  if (relevant.length === 0) return asksOutright ? { text: '[There is no other pane.]' } : undefined;

  const worth = (pane: PaneListing): number =>
    4 * Number(isNamed(pane)) + Number(working.includes(pane)) + pane.nearness;
  const listed = relevant.toSorted((one, other) => worth(other) - worth(one)).slice(0, MAX_LISTED);
  const rows = await Promise.all(listed.map(async (pane) => `${pane.id}: ${await describePane(pane, panes, scope)}`));
  if (relevant.length > listed.length) rows.push(`and ${relevant.length - listed.length} more`);
  return {
    text: `${fence('other_panes', rows.join('\n'))}\n[read_pane shows the output of one.]`,
    tools: ['read_pane'],
  };
}

/** As in `npm run dev, in ~/shop, window 2 (api)`. */
export async function describePane(
  pane: PaneListing,
  panes: PaneSet,
  { environment = {} }: TurnScope,
): Promise<string> {
  const { id, cwd, side, window } = pane;
  const folder = briefPath(cwd, '/nowhere', homeFolder(environment));
  return oneLine(`${await panes.jobIn(id)}, in ${folder}, ${side ?? window}`, 160);
}
