import { spotOf } from '../locate.js';
import type { PaneObservation } from '../observe/observation.js';
import { endsLikeShellPrompt } from '../observe/prompts.js';
import type { Ending } from './supervise.js';

/** `ssh`, `sudo -i` and `python` do not end, but the task can go on at their prompt. */
export function openedPrompt(opened: string): Ending {
  return { state: 'still_running', wait: 'running', opened };
}

/** For a pane that has stopped printing, and whose shell of process `shellPid` has not had its prompt back. */
export function seeOpenedPrompt(observation: PaneObservation, shellPid?: number): Ending | undefined {
  const spot = spotOf(observation, undefined, () => undefined);
  const { place } = spot;
  if (spot.kind === 'hooked' || place.busy || spot.leader.pid === shellPid) return undefined;
  if (spot.kind === 'repl') return openedPrompt(`a ${place.program} prompt`);
  if (!endsLikeShellPrompt(observation.cursorLine)) return undefined;
  return openedPrompt(place.via ? `a shell prompt by ${place.via}` : `the prompt of another ${place.program}`);
}
