// Whisper makes words up from silence and noise, so it gets only sound that has a voice in it.

export const SAMPLE_RATE = 16_000;
export const BYTES_A_SECOND = SAMPLE_RATE * 2;

const FRAME = SAMPLE_RATE / 50;
/** In decibels. A voice stands out from the room, where a fan or a hum does not. */
const ABOVE_ROOM = 6;
const QUIETEST = 10;
/** Frames that are kept around each loud one, for soft consonants. */
const MARGIN = 20;
/** The shortest vowel, in frames. A click or a knock is shorter, or has no pitch. */
const VOWEL = 4;
/** The periods of pitches from 400 Hz down to 65 Hz, in samples. */
const PERIODS = { least: 40, most: 246 };
const PERIODIC = 0.6;
const PEAK = 0.7 * 2 ** 15;

export function samplesOf(bytes: Uint8Array): Int16Array {
  return new Int16Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 1);
}

/** From 0 to 1, for a meter. */
export function levelOf(samples: Int16Array): number {
  return Math.max(0, Math.min(1, (decibels(withoutRumble(samples)) - 25) / 45));
}

/** The sound at a usual loudness, with its long pauses shortened. Undefined when no voice is in it. */
export function speechIn(samples: Int16Array): Int16Array | undefined {
  const sound = withoutRumble(samples);
  const frameOf = <Sound extends Int16Array | Float32Array>(all: Sound, at: number): Sound =>
    all.subarray(at * FRAME, (at + 1) * FRAME) as Sound;
  const levels = Array.from({ length: Math.floor(sound.length / FRAME) }, (_, at) => decibels(frameOf(sound, at)));
  const room = levels.toSorted((a, b) => a - b)[Math.floor(levels.length / 10)] ?? 0;
  const isLoud = levels.map((level) => level > Math.max(QUIETEST, room + ABOVE_ROOM));
  let run = 0;
  const hasVowel = isLoud.some((loud, at) => {
    run = loud && hasPitch(sound, at * FRAME) ? run + 1 : 0;
    return run >= VOWEL;
  });
  if (!hasVowel) return undefined;
  const kept = isLoud.flatMap((_, at) =>
    isLoud.slice(Math.max(0, at - MARGIN), at + MARGIN + 1).includes(true) ? [frameOf(samples, at)] : [],
  );
  const speech = new Int16Array(kept.length * FRAME);
  for (const [at, frame] of kept.entries()) speech.set(frame, at * FRAME);
  const peak = speech.reduce((most, sample) => Math.max(most, Math.abs(sample)), 1);
  return speech.map((sample) => (sample * PEAK) / peak);
}

export function asWav({ buffer, byteOffset, byteLength }: Int16Array): Buffer {
  const words = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);
  // Each half of a word is a field: PCM and one channel, then two bytes and 16 bits a sample.
  const format = words(16, 0x0001_0001, SAMPLE_RATE, BYTES_A_SECOND, 0x0010_0002);
  const header = [Buffer.from('RIFF'), words(36 + byteLength), Buffer.from('WAVEfmt '), format, Buffer.from('data')];
  return Buffer.concat([...header, words(byteLength), Buffer.from(buffer, byteOffset, byteLength)]);
}

/** Damps what is below some 250 Hz: an offset, mains hum, wind. */
function withoutRumble(samples: Int16Array): Float32Array {
  let [before, output] = [samples[0] ?? 0, 0];
  return Float32Array.from(samples, (sample) => {
    output = 0.9 * (output + sample - before);
    before = sample;
    return output;
  });
}

function decibels(sound: Float32Array): number {
  return 10 * Math.log10(1 + sound.reduce((sum, sample) => sum + sample * sample, 0) / (sound.length || 1));
}

/** Whether the sound there repeats itself after a voice's period. Every second sample tells that well enough. */
function hasPitch(sound: Float32Array, start: number): boolean {
  for (let period = PERIODS.least; period <= PERIODS.most; period++) {
    let [together, first, second] = [0, 0, 0];
    for (let at = start; at < start + FRAME; at += 2) {
      const [a, b] = [sound[at] ?? 0, sound[at + period] ?? 0];
      together += a * b;
      first += a * a;
      second += b * b;
    }
    if (together > PERIODIC * Math.sqrt(first * second)) return true;
  }
  return false;
}
