import { spotOf } from '../locate.js';
import { endsLikeShellPrompt } from '../sight/prompts.js';
import type { Sight } from '../sight/sight.js';
import type { Ending } from './supervise.js';

/** `ssh`, `sudo -i` and `python` do not end, but the task can go on at their prompt. */
export function openedPrompt(opened: string): Ending {
  return { state: 'still_running', wait: 'running', opened };
}

/** For a pane that has stopped printing, and whose shell of process `shellPid` has not had its prompt back. */
export function seeOpenedPrompt(sight: Sight, shellPid?: number): Ending | undefined {
  const spot = spotOf(sight, undefined, () => undefined);
  const { place } = spot;
  if (spot.kind === 'hooked' || place.busy || spot.leader.pid === shellPid) return undefined;
  if (spot.kind === 'repl') return openedPrompt(`a ${place.program} prompt`);
  if (!endsLikeShellPrompt(sight.cursorLine)) return undefined;
  return openedPrompt(place.via ? `a shell prompt by ${place.via}` : `the prompt of another ${place.program}`);
}
