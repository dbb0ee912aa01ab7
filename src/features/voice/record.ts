import { homeFolder } from '../../config/paths.js';
import { Failure } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';
import { type Listening, MAX_RECORDING_SECONDS } from '../../core/voice.js';
import { runTethered } from '../../system/tethered.js';
import { complaintOf, type Program } from './programs.js';
import { BYTES_A_SECOND, levelOf, samplesOf } from './sound.js';

const MAX_BYTES = MAX_RECORDING_SECONDS * BYTES_A_SECOND;
const METER_BYTES = BYTES_A_SECOND / 10;

export interface Recording {
  samples: Int16Array;
  /** Why it ended, when `finish` did not end it. */
  why?: string;
}

/** Uses the first of the recorders that gives any sound. The sound stays in memory. */
export async function record(
  recorders: Program[],
  { finish, cancel, onSound }: Omit<Listening, 'onRecorded'>,
  environment: Environment,
): Promise<Recording> {
  const sound = Buffer.alloc(MAX_BYTES);
  let size = 0;
  const full = new AbortController();
  // By the clock too, since a recorder may hang with the microphone open.
  const timer = setTimeout(() => full.abort(), MAX_RECORDING_SECONDS * 1000);
  const onOutput = (bytes: Buffer): void => {
    size += bytes.copy(sound, size);
    const end = size - (size % 2);
    onSound(size / BYTES_A_SECOND, levelOf(samplesOf(sound.subarray(Math.max(0, end - METER_BYTES), end))));
    if (size === MAX_BYTES) full.abort();
  };
  const kill = AbortSignal.any([cancel, full.signal]);
  const options = { environment, cwd: homeFolder(environment), onOutput, interrupt: finish, kill };
  const complaints = new Map<string, string>();
  try {
    for (const { name, command } of recorders) {
      const ended = await runTethered(command, options);
      cancel.throwIfAborted();
      const samples = samplesOf(sound.subarray(0, size));
      if (finish.aborted) return { samples };
      if (size > 0) {
        const stopped = ended.status === 0 ? `${name} has ended.` : `${name} broke off (${complaintOf(ended)}).`;
        const why = full.signal.aborted ? `A recording ends after ${MAX_RECORDING_SECONDS} seconds.` : stopped;
        return { samples, why };
      }
      complaints.set(name, full.signal.aborted || ended.status === 0 ? 'it gave no sound' : complaintOf(ended));
      if (full.signal.aborted) break;
    }
  } finally {
    clearTimeout(timer);
  }
  const causes = [...complaints].map(([name, said]) => (said.startsWith(`${name}:`) ? said : `${name}: ${said}`));
  const cure = environment.SSH_CONNECTION
    ? 'Over ssh, panemate hears the microphone of the machine that it runs on.'
    : "Choose one in the system's sound settings, or set `voice.recorder`.";
  throw new Failure('failed', `No microphone could be opened (${causes.join('; ')}).`, { cure });
}
