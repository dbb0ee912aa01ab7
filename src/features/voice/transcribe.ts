import { Failure } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';
import { freeProcessors, physicalCores } from '../../system/cores.js';
import { type Ended, runTethered } from '../../system/tethered.js';
import { complaintOf } from './programs.js';
import { asWav, SAMPLE_RATE, speechIn } from './sound.js';

export interface Transcriber {
  whisper: string;
  model: string;
  language: string;
  environment: Environment;
  cancel: AbortSignal;
}

/** Whisper's times, and its notes on what is not speech, such as `[BLANK_AUDIO]`, `(wind blowing)` or `♪ la ♪`. */
const NOT_SPEECH = /(?<![\w/])(?:\[[^\]]*\]|\([^)]*\)|\*\p{L}[\p{L} ]*(?<! )\*)|♪[^♪]*♪?/gu;
/** A small model can get stuck on a phrase, until it is cut off. */
const LOOP = /(\S.{1,300}?)(?: \1){5,}(.*)/;
/** Whisper takes this for what was said before, and so prefers these words to others that sound alike. */
const VOCABULARY =
  'In the shell: git commit, diff, branch, grep, sudo, ssh, npm, Docker, nginx, JSON, YAML, CSV, the logs.';
const WINDOW_SECONDS = 30;
const STEPS_A_SECOND = 50;
/** With less of its window than this, or less room after the words, Whisper repeats itself. */
const LEAST_SECONDS = 10;
const SPARE_SECONDS = 3;
const MAX_THREADS = 8;
const UNLOADABLE = 3;

/** Empty when nobody spoke. */
export async function transcribe(samples: Int16Array, transcriber: Transcriber): Promise<string> {
  const { whisper, environment, cancel } = transcriber;
  const speech = speechIn(samples);
  if (!speech) return '';
  const output: Buffer[] = [];
  const ended = await runTethered([whisper, ...argumentsFor(speech.length / SAMPLE_RATE, transcriber)], {
    environment,
    cwd: '/',
    input: asWav(speech),
    onOutput: (bytes) => output.push(bytes),
    kill: cancel,
  });
  cancel.throwIfAborted();
  // It exits with 0 when it refuses an argument.
  if (ended.status !== 0 || /^error: /m.test(ended.stderr)) throw failureOf(ended, transcriber);
  return wordsIn(Buffer.concat(output).toString());
}

export function wordsIn(transcript: string): string {
  const words = transcript
    .replace(NOT_SPEECH, ' ')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(LOOP, (_, phrase: string, rest: string) => (phrase.startsWith(rest.trim()) ? phrase : phrase + rest));
  return /[\p{L}\p{N}]/u.test(words) ? words : '';
}

function argumentsFor(seconds: number, { model, language }: Transcriber): string[] {
  // Its threads wait for each other, and crawl when one of them shares a core.
  const threads = Math.max(1, Math.min(physicalCores(), freeProcessors(), MAX_THREADS));
  const heard = Math.max(LEAST_SECONDS, Math.ceil(seconds) + SPARE_SECONDS);
  return [
    ...['-m', model, '-l', language, '-t', String(threads), '-np'],
    // With no `-of`, a sound from the input gets no text on the output. No file is written.
    ...['-f', '-', '-of', 'none'],
    // Its one best guess. It would try again at random when unsure, which is slow and makes words up.
    ...['-bs', '1', '-bo', '1', '-nf'],
    // Most of its time goes on the window, however little is in it. No `-nt`: its times tell it where the sound ends.
    ...(heard < WINDOW_SECONDS ? ['-ac', String(heard * STEPS_A_SECOND)] : []),
    ...(language === 'en' ? ['--prompt', VOCABULARY] : []),
  ];
}

function failureOf(ended: Ended, { model, language }: Transcriber): Failure {
  if (ended.stderr.includes('unknown language'))
    return new Failure('failed', `Whisper knows no language “${language}”.`, { cure: 'Correct `voice.language`.' });
  if (ended.status === UNLOADABLE) {
    const cure = 'It may be cut short or damaged. Get it again; `panemate setup --voice` does so once it is deleted.';
    return new Failure('failed', `whisper.cpp cannot load ${model}.`, { cure });
  }
  const cure = 'Update or reinstall it, or set `voice.model` to a smaller model.';
  return new Failure('failed', `whisper.cpp failed (${complaintOf(ended)}).`, { cure });
}
