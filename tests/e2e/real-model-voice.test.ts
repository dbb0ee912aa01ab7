import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { samplesOf } from '../../src/features/voice/sound.js';
import { transcribe } from '../../src/features/voice/transcribe.js';
import { isRunning } from '../../src/system/process-table.js';
import { attachClient } from '../support/attached-client.js';
import { shellWithCopilot } from '../support/copilot.js';
import { testHome } from '../support/home.js';
import { missing, which } from '../support/programs.js';
import { says } from '../support/scripted-ollama.js';
import { noise, speechModel, spoken } from '../support/speech.js';

/** A microphone that hears one file, and a loudspeaker that writes one. Each then goes on until it is stopped. */
const config = (model) => `[voice]
model = "${model}"
recorder = "echo $$ $PPID > recorder.pid; cat heard; exec sleep 600"
speaker = "tee said | espeak-ng --stdin -w said.wav; echo $$ > speaker.pid; exec sleep 600"`;

describe.skipIf(missing('tmux', 'whisper-cli', 'espeak-ng', 'sox'))('voice', () => {
  test('a request is dictated, sent by hand, and its reply read aloud', async () => {
    const files = { '.config/panemate/config.toml': config(await speechModel()), heard: noise('synth 2 pinknoise') };
    const tmux = await shellWithCopilot('bash', [says('There are **two**:\n```\na b\n```')], { files });
    const { open, home, ollama } = tmux;
    const terminal = await attachClient(tmux);
    const read = (name) => (existsSync(join(home, name)) ? readFileSync(join(home, name), 'utf8') : '');
    const pidsOf = (name) => read(`${name}.pid`).split(' ').map(Number);
    const pane = await open();
    const shows = (pattern) => expect.poll(pane.screen).toMatch(pattern);

    // A terminal starts with flow control on, for which this key would stop all output.
    await expect.poll(terminal.activePane).toBe(pane.id);
    terminal.type('\x13');
    await shows(/microphone on . 2\/60s/);
    terminal.type('\x13');
    await expect.poll(terminal.printed).toContain('heard.');
    await shows('No speech was heard.');

    writeFileSync(join(home, 'heard'), spoken('How many files are in this folder?', 'pad 0 3 trim 0 4'));
    pane.press('C-s');
    await shows(/microphone on . 4\/60s/);
    pane.press('Enter');
    await expect.poll(pane.screen, { timeout: 120_000 }).toMatch(/─\n › how many files are in this folder/i);
    expect(isRunning(pidsOf('recorder')[0])).toBe(false);
    expect(JSON.stringify(ollama.requests)).not.toMatch(/many files/i);
    pane.press('Enter');
    await pane.waitFor('There are two');
    expect(JSON.stringify(ollama.requests)).toMatch(/many files/i);

    pane.enter('/speak');
    await expect.poll(() => read('speaker.pid')).toMatch(/\d\n/);
    expect(read('said')).toBe('There are two:\n');
    expect(read('said.wav').length).toBeGreaterThan(10_000);
    pane.press('C-c');
    await expect.poll(() => isRunning(pidsOf('speaker')[0])).toBe(false);

    pane.enter('/listen');
    await shows(/microphone on . 4\/60s/);
    const [recorder, panemate] = pidsOf('recorder');
    expect(isRunning(recorder)).toBe(true);
    process.kill(panemate, 'SIGKILL');
    await expect.poll(() => isRunning(recorder)).toBe(false);
  });

  test('a model that is cut short and an unknown language are named', async () => {
    const { home, env } = testHome({ 'cut.bin': readFileSync(await speechModel()).subarray(0, 1_000_000) });
    const samples = samplesOf(spoken('list the files'));
    const { signal: cancel } = new AbortController();
    const given = { whisper: which('whisper-cli'), model: join(home, 'cut.bin'), environment: env, cancel };
    await expect(transcribe(samples, { ...given, language: 'en' })).rejects.toThrow(
      /cannot load .*cut\.bin.*Get it again/,
    );
    await expect(transcribe(samples, { ...given, language: 'xx' })).rejects.toThrow('Correct `voice.language`');
  });
});
