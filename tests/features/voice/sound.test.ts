import { describe, expect, test } from 'vitest';
import { SAMPLE_RATE, samplesOf, speechIn } from '../../../src/features/voice/sound.js';
import { missing } from '../../support/programs.js';
import { noise, spoken } from '../../support/speech.js';

describe.skipIf(missing('sox', 'espeak-ng'))('what Whisper is given', () => {
  test.each([
    ['no sound', 'trim 0 0'],
    ['silence', 'trim 0 2'],
    ['a hiss', 'synth 2 whitenoise vol .2'],
    ['a fan', 'synth 2 brownnoise vol .5'],
    ['gusts', 'synth 2 pinknoise tremolo 1 90'],
    ['mains hum', 'synth 2 square 50 vol .2'],
    ['typing', 'synth .015 whitenoise pad 0 .14 repeat 12'],
  ])('nothing of %s', (_, effects) => expect(speechIn(samplesOf(noise(effects)))).toBeUndefined());

  test.each([
    ['one short word', 'no', ''],
    ['a faint voice', 'list the files', 'gain -40'],
    ['a microphone with an offset', 'list the files', 'gain -12 dcshift 0.3'],
    ['a clipped voice', 'list the files', 'gain 20'],
    ['a recording with no pause', 'list the files', 'trim 0.5 0.7'],
  ])('all of %s', (_, text, effects) => {
    expect(speechIn(samplesOf(spoken(text, effects))).length).toBeGreaterThan(0.6 * SAMPLE_RATE);
  });

  test('a long pause is shortened, and the words around it stay', () => {
    const words = spoken('list the files');
    const once = speechIn(samplesOf(words)).length;
    const twice = speechIn(samplesOf(Buffer.concat([words, noise('trim 0 20'), words]))).length;
    expect(twice / once).toBeCloseTo(2, 1);
  });
});
