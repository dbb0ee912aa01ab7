import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lookAtDictation, lookAtSpeaking } from '../../../src/features/voice/readiness.js';
import { findSpeechModel } from '../../../src/features/voice/speech-model.js';
import { setUpVoice } from '../../../src/setup/set-up-voice.js';
import { testHome } from '../../support/home.js';
import { serve } from '../../support/loopback.js';
import { sendJson } from '../../support/scripted-ollama.js';
import { programFolder, setupContext } from '../../support/setup.js';

const MODEL = 'lmgg and weights';

test('all that is missing is named at once, with its cure', () => {
  const environment = { ...testHome().env, PATH: programFolder({ brew: '' }) };
  const { detail, cure } = lookAtDictation(environment, undefined);
  expect(`${detail} ${cure}`).toMatch(/needs a recorder.*brew install.*brew install whisper-cpp.*setup --voice/s);
  expect(lookAtSpeaking(environment, undefined).cure).toContain('brew install espeak-ng');
});

test('`voice.model` is a file, or a folder as whisper.cpp leaves it', () => {
  const others = { 'm/for-tests-ggml-tiny.bin': 'lmgg', 'm/ggml-silero-v5.bin': 'lmgg', 'm/page.bin': '<html>' };
  const { home, env } = testHome({ ...others, 'm/ggml-base.bin': MODEL, 'm/ggml-large.bin': MODEL.repeat(2) });
  expect(findSpeechModel('~/m', env)).toBe(join(home, 'm/ggml-base.bin'));
  expect(findSpeechModel('m/ggml-large.bin', env)).toBe(join(home, 'm/ggml-large.bin'));
  expect(() => findSpeechModel('~/m/page.bin', env)).toThrow('is not a model of whisper.cpp');
  expect(() => findSpeechModel('~/gone', env)).toThrow(/no speech model at .*Correct `voice.model`/);
});

describe('setup --voice', () => {
  async function withHub(options, body = MODEL) {
    const asked = [];
    const lfs = { oid: createHash('sha256').update(MODEL).digest('hex') };
    const { url } = await serve((request, response) => {
      asked.push(request.url);
      if (request.url.includes('/resolve/')) response.end(body);
      else sendJson(response, 200, [{ path: 'ggml-base-q8_0.bin', size: MODEL.length, lfs }]);
    });
    const env = { PATH: programFolder({ sox: '', 'whisper-cli': '' }) };
    return { asked, context: setupContext({ env, download: { huggingface_url: url }, ...options }) };
  }

  test('downloads once, after asking', async () => {
    const { asked, context } = await withHub();
    await setUpVoice(context);
    await setUpVoice(context);
    expect(asked).toHaveLength(2);
    expect(context.told[0]).toMatch(/^Download .*MB.* from Hugging Face\?$/);
    expect(context.told.at(-1)).toContain('Ctrl-S records with sox, for whisper.cpp and ggml-base-q8_0.bin');
  });

  test.each([{ accepts: false }, { offline: true }])('contacts nothing with %j', async (options) => {
    const { asked, context } = await withHub(options);
    await expect(setUpVoice(context)).rejects.toThrow('`voice.model`');
    expect(asked).toEqual([]);
  });

  test('a refusal names its cause, and both cures', async () => {
    const { url } = await serve((_, response) => sendJson(response, 403, {}));
    await expect(setUpVoice(setupContext({ download: { huggingface_url: url } }))).rejects.toThrow(
      /answered HTTP 403.*`download\.huggingface_url`.*resolve\/main\/ggml-base-q8_0\.bin.*`voice\.model`/s,
    );
  });

  test('keeps no damaged model', async () => {
    const { context } = await withHub({}, MODEL.replace('and', 'AND'));
    await expect(setUpVoice(context)).rejects.toThrow('checksum');
    expect(() => findSpeechModel(undefined, context.environment)).toThrow('needs a speech model');
  });
});
