import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { PROVIDER_PRESETS } from '../../src/config/provider-presets.js';
import { settingsSchema } from '../../src/config/settings-schema.js';
import { connectModel, escalationChoice, fallbackChoice, resolveChoice } from '../../src/models/connect.js';
import { overview, rowsOf } from '../../src/models/overview.js';
import { retryAfterMs } from '../../src/models/retries.js';
import { describeService } from '../../src/models/service.js';
import { serve } from '../support/loopback.js';
import { says, scriptedOllama, sendJson } from '../support/scripted-ollama.js';
import { scriptedOpenAi } from '../support/scripted-openai.js';
import { KEY, scriptedService } from '../support/scripted-service.js';
import { chat, never, PROVIDERS, surroundingsOf } from './providers.js';

const GEMINI = { provider: 'gemini', model: 'g' };

test.each([
  [{}, {}, { provider: 'ollama' }],
  [{ model: 'mistral:7b' }, {}, { provider: 'ollama', model: 'mistral:7b' }],
  [{ model: 'mistral:7b' }, GEMINI, { provider: 'ollama', model: 'mistral:7b' }],
  [{}, GEMINI, GEMINI],
  [{ provider: 'gemini' }, GEMINI, GEMINI],
  [{ provider: 'ollama' }, GEMINI, { provider: 'ollama' }],
  [{ provider: 'gemini' }, { model: 'qwen3' }, { provider: 'gemini' }],
  [{ model: 'm' }, { ollama: { host: 'ollama.com' } }, { provider: 'ollama-cloud', model: 'm' }],
])('the choice %j under the settings %j', (choice, settings, expected) => {
  expect(resolveChoice(choice, settingsSchema.parse(settings))).toEqual(expected);
});

test('escalation needs the key of whoever the settings name, and fail-over must be asked for', () => {
  const claude = { escalation: { provider: 'anthropic', model: 'c' } };
  expect(() => escalationChoice(surroundingsOf({ env: { OPENAI_API_KEY: KEY } }))).toThrow(/panemate connect gemini/);
  expect(escalationChoice(surroundingsOf({ env: { GOOGLE_API_KEY: KEY } })).provider).toBe('gemini');
  expect(() => escalationChoice(surroundingsOf({ env: { GEMINI_API_KEY: KEY }, settings: claude }))).toThrow(
    /ANTHROPIC_API_KEY/,
  );
  expect(escalationChoice(surroundingsOf({ env: { ANTHROPIC_API_KEY: KEY }, settings: claude }))).toEqual(
    claude.escalation,
  );
  expect(fallbackChoice(surroundingsOf({ env: { GEMINI_API_KEY: KEY } }))).toBeUndefined();
  expect(fallbackChoice(surroundingsOf({ settings: { fallback: { model: 'small' } } }))).toEqual({ model: 'small' });
});

test.each([
  ['gemni', {}, /Did you mean gemini/],
  [KEY, {}, /no such provider.*\[providers\.NAME\]/],
  ['constructor', {}, /no such provider/],
  ['team', { settings: { providers: { team: {} } } }, /`providers.team.url` must be/],
  ['team', { settings: { providers: { team: { url: 'localhost:8080' } } } }, /http or https URL/],
  ['team', { settings: { providers: { team: { url: `http://me:${KEY}@127.0.0.1:1` } } } }, /no password/],
  [
    'team',
    { settings: { providers: { team: { url: 'http://127.0.0.1:1', key_variable: KEY } } } },
    /must name a variable/,
  ],
  ['team', { settings: { providers: { team: { url: 'http://team.invalid' } } } }, /No model is named/],
  ['openai', { env: { OPENAI_API_KEY: `${KEY}\nmore` } }, /OPENAI_API_KEY holds a space/],
])('a mistake in %s, %j, is named without a key in it', async (provider, given, message) => {
  const error = await connectModel({ provider }, surroundingsOf(given), never).catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain(KEY);
});

test.each([
  ['http://127.0.0.2:8080/v1', undefined],
  ['http://[::1]:8080/v1', undefined],
  ['http://localhost:1234/v1/', undefined],
  ['http://localhost.invalid/v1', 'localhost.invalid'],
  ['http://127.0.0.1.invalid:8000/v1', '127.0.0.1.invalid:8000'],
])('an entry at %s has the destination %s', (url, destination) => {
  expect(describeService('team', surroundingsOf({ settings: { providers: { team: { url } } } })).destination).toBe(
    destination,
  );
});

test('a local entry picks its first model that is not a cloud model, and a cloud model there has a destination', async () => {
  const { url } = await scriptedOpenAi([], { key: '', models: ['big:120b-cloud', 'nomic-embed', 'small'] });
  const surroundings = surroundingsOf({ settings: { providers: { local: { url } } } });
  expect(await connectModel({ provider: 'local' }, surroundings, never)).toMatchObject({
    name: 'small',
    destination: undefined,
  });
  expect((await connectModel({ provider: 'local', model: 'big:120b-cloud' }, surroundings, never)).destination).toBe(
    'ollama.com',
  );
});

describe('a key stays with its provider', () => {
  const variables = [...PROVIDER_PRESETS.values()].flatMap(({ keyVariables }) => keyVariables);
  const others = Object.fromEntries(
    [...variables, 'ANTHROPIC_AUTH_TOKEN', 'OPENAI_ORG_ID'].map((name) => [name, 'foreign']),
  );

  test.each(PROVIDERS.filter(({ name }) => name.startsWith('team-')))(
    'an entry in the $format format with no key sends none',
    async ({ format, dialect }) => {
      const headers = { OPENAI_CUSTOM_HEADERS: 'x-gate: foreign', ANTHROPIC_CUSTOM_HEADERS: 'x-gate: foreign' };
      for (const [name, value] of Object.entries({ ...others, ...headers })) vi.stubEnv(name, value);
      onTestFinished(() => void vi.unstubAllEnvs());
      const { url, hits } = await scriptedService(dialect, [says('ok')], { key: '' });
      const surroundings = surroundingsOf({
        env: others,
        settings: { providers: { google: { url, format, model: 'm' } } },
      });
      expect((await chat(await connectModel({ provider: 'google' }, surroundings, never))).text).toBe('ok');
      expect(JSON.stringify(hits)).not.toMatch(/foreign|authorization|api-key/);
    },
  );

  test('your own Ollama is not sent the key of ollama.com', async () => {
    const seen = [];
    const { url } = await serve((request, response) => {
      seen.push(request.headers.authorization);
      sendJson(response, 200, { models: [] });
    });
    await rowsOf('ollama', surroundingsOf({ env: others, settings: { ollama: { host: url } } }), never);
    expect(seen).toEqual([undefined]);
  });
});

describe('offline', () => {
  test.each(PROVIDERS.filter(({ name }) => PROVIDER_PRESETS.has(name)))(
    '$name is not contacted',
    async ({ name, dialect, setUp }) => {
      const { url, hits } = await scriptedService(dialect);
      const surroundings = surroundingsOf({ ...setUp(url), settings: { offline: true } });
      await expect(connectModel({ provider: name }, surroundings, never)).rejects.toThrow(/`offline`/);
      await expect(rowsOf(name, surroundings, never)).rejects.toThrow(/`offline`/);
      expect(hits).toEqual([]);
    },
  );

  test('a remote Ollama is refused before any look-up', async () => {
    const surroundings = surroundingsOf({ settings: { offline: true, ollama: { host: 'box.invalid' } } });
    await expect(connectModel({}, surroundings, never)).rejects.toThrow(/box\.invalid.*`offline`/);
    expect((await overview(surroundings, never))[0].note).toMatch(/`offline`/);
  });

  test('a local Ollama works, but is not asked about a cloud model', async () => {
    const { url } = await scriptedOllama([says('ok')]);
    const surroundings = surroundingsOf({ settings: { offline: true, ollama: { host: url } } });
    await expect(connectModel({ model: 'big:120b-cloud' }, surroundings, never)).rejects.toThrow(/`offline`/);
    expect((await chat(await connectModel({}, surroundings, never))).text).toBe('ok');
  });
});

test('a busy local Ollama is tried again', async () => {
  const busy = (_body, response) => sendJson(response.setHeader('retry-after', '0'), 503, { error: 'server busy' });
  const { url } = await scriptedOllama([busy, says('ok')]);
  const { text, of } = await chat(
    await connectModel({}, surroundingsOf({ settings: { ollama: { host: url } } }), never),
  );
  expect([text, of('countdown').length]).toEqual(['ok', 1]);
});

test('Retry-After is seconds or a date, and anything else is passed over', () => {
  vi.setSystemTime('2026-01-01T00:00:00Z');
  onTestFinished(() => void vi.useRealTimers());
  const headers = ['7', '0.5', 'Thu, 01 Jan 2026 00:00:30 GMT', 'Wed, 31 Dec 2025 00:00:00 GMT', 'soon', '', null];
  expect(headers.map(retryAfterMs)).toEqual([7000, 500, 30_000, 0, undefined, undefined, undefined]);
});
