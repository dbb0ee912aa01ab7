import type { NotTyped, RunOutcome, Wait } from '../../core/shell.js';

export type Ending = Exclude<RunOutcome, NotTyped>;

const WAITS: Record<Wait, string> = {
  running: 'still running',
  password: 'waiting for the user to type a password',
  question: 'waiting for the user to answer a question',
  pager: 'waiting for the user to leave a pager',
  editor: 'waiting for the user to leave an editor',
};

/** The named state, in the same words for the user and the model. */
export function describeEnding(ending: Ending): string {
  const duration = describeDuration(ending.durationMs);
  switch (ending.state) {
    case 'finished':
      return `exit code ${ending.exitCode}, finished in ${duration}`;
    case 'answered':
      return `finished in ${duration}`;
    case 'interrupted':
      return `interrupted after ${duration}`;
    case 'suspended':
      return `suspended after ${duration}; \`fg\` resumes it`;
    case 'timed_out':
      return `timed out, and was ended after ${duration}`;
    case 'still_running':
      if (ending.opened) return `now at ${ending.opened}, where the next command goes`;
      return `${WAITS[ending.wait]} after ${duration}`;
    case 'did_not_start':
      return `did not start: ${ending.reason}`;
    case 'shell_gone':
      return `shell gone: ${ending.reason}`;
  }
}

export function hasFailed(ending: Ending): boolean {
  if (ending.state === 'finished') return ending.exitCode !== 0;
  return ending.state !== 'answered' && ending.state !== 'still_running';
}

function describeDuration(milliseconds: number): string {
  const seconds = milliseconds / 1000;
  if (seconds < 0.1) return `${Math.round(milliseconds)} ms`;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  return `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}
