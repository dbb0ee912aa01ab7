import { JOB_NOTICE } from '../observe/private-lines.js';

/**
 * Whether a job of a private command may have had a part in a command's output: by printing in the background, by
 * being resumed, or by being quoted in the shell's notices. `before` and `after` are the hooks' lists of such jobs, each
 * a pid with `r` for running or `s` for stopped.
 */
export function mayHoldPrivateJob(output: string, before: string, after: string): boolean {
  return before !== '' && (before.includes('r') || before !== after || JOB_NOTICE.test(output));
}
