// Word errors and the wait of dictation. Arguments: a model, then folders of NAME.wav, each with its words in NAME.txt.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findWhisper } from '../src/features/voice/programs.js';
import { samplesOf } from '../src/features/voice/sound.js';
import { transcribe } from '../src/features/voice/transcribe.js';

const [model = '', ...folders] = process.argv.slice(2);
const environment = process.env;
const { signal: cancel } = new AbortController();
const transcriber = { whisper: findWhisper(environment), model, language: 'en', environment, cancel };
const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}']+/gu) ?? [];

function editDistance(said: string[], heard: string[]): number {
  let above = Array.from({ length: heard.length + 1 }, (_, at) => at);
  for (const [index, word] of said.entries()) {
    const row = [index + 1];
    for (const [at, other] of heard.entries())
      row.push(Math.min((row[at] ?? 0) + 1, (above[at + 1] ?? 0) + 1, (above[at] ?? 0) + Number(word !== other)));
    above = row;
  }
  return above.at(-1) ?? 0;
}

for (const folder of folders) {
  const waits: number[] = [];
  let [errors, words] = [0, 0];
  for (const name of readdirSync(folder).filter((each) => each.endsWith('.wav'))) {
    const path = join(folder, name);
    const raw = '-t raw -r 16000 -c 1 -b 16 -e signed-integer -L -'.split(' ');
    const samples = samplesOf(execFileSync('sox', ['-V1', '-D', path, ...raw], { maxBuffer: 2 ** 24 }));
    const started = performance.now();
    const heard = await transcribe(samples, transcriber);
    waits.push(Math.round(performance.now() - started));
    const said = wordsOf(readFileSync(path.replace(/wav$/, 'txt'), 'utf8'));
    const wrong = editDistance(said, wordsOf(heard));
    if (wrong > 0) console.log(`  ${name}: ${wrong} wrong in “${heard}”`);
    errors += wrong;
    words += said.length;
  }
  waits.sort((a, b) => a - b);
  const wait = `median ${waits[waits.length >> 1]} ms, longest ${waits.at(-1)} ms`;
  console.log(`${folder}: ${waits.length} sounds, ${errors} errors in ${words} words; ${wait}`);
}
