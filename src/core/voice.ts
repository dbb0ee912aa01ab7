/** The microphone and the loudspeaker of this machine, for a surface that the user sits at. */
export interface Voice {
  /** Records, and resolves to the words, which are never empty. Throws a `Failure`, or the reason of `cancel`. */
  listen(controls: Listening): Promise<string>;
  /** Stops reading aloud. False when nothing was being read. */
  hush(): boolean;
}

export interface Listening {
  /** Ends the recording, which is then transcribed. It also ends by itself. */
  finish: AbortSignal;
  /** Drops it, at any stage. */
  cancel: AbortSignal;
  /** For each piece of sound. `level` runs from 0 to 1. */
  onSound(seconds: number, level: number): void;
  /** The microphone is off. `why` is a sentence, given when the user did not end it. */
  onRecorded(why?: string): void;
}

export const MAX_RECORDING_SECONDS = 60;
