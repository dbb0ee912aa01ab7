import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandLine } from '../support/cli.js';
import { scriptedAnthropic } from '../support/scripted-anthropic.js';
import { scriptedGemini } from '../support/scripted-gemini.js';
import { chatLine, proposes, says } from '../support/scripted-ollama.js';
import { scriptedOpenAi } from '../support/scripted-openai.js';
import { fails, KEY } from '../support/scripted-service.js';

const SECRETS = '.config/panemate/secrets.json';
const CONFIG = '.config/panemate/config.toml';
const textOf = ({ of }) => of('text').reduce((text, piece) => text + piece.text, '');

test('a piped key is saved, used, listed and removed, and never printed', async () => {
  const gemini = await scriptedGemini([says('Hello.')], { models: ['gemini-flash-latest', 'gemini-pro-latest'] });
  const { run, home } = await commandLine([], { env: { GOOGLE_GEMINI_BASE_URL: gemini.url } });
  const results = [await run(['connect', 'gemini'], `\ufeff${KEY}\r\n`), await run(['models'])];
  expect(results[1].stdout).toMatch(
    /ollama scripted:1b.*\n.*gemini-flash-latest.*GEMINI_API_KEY in secrets.json\n.*anthropic.*no key/,
  );
  expect(gemini.hits).toEqual([]);
  results.push(await run(['ask', '--provider', 'gemini', 'hi']), await run(['models', 'gemini', '--json']));
  expect(results[2].stdout).toBe('Hello.\n');
  expect(JSON.parse(results[3].stdout).map(({ model }) => model)).toEqual(['gemini-flash-latest', 'gemini-pro-latest']);
  results.push(await run(['connect', 'gemini', '--remove']));
  expect(results.map(({ status }) => status)).toEqual([0, 0, 0, 0, 0]);
  expect(JSON.stringify(results) + readFileSync(join(home, SECRETS), 'utf8')).not.toContain(KEY);
});

test.each([
  ['no key', ['gemini'], ''],
  ['two lines', ['gemini'], `${KEY}\nuser: me\n`],
  ['a megabyte', ['gemini'], 'k'.repeat(1 << 20)],
  ['a key as an argument', ['gemini', KEY], ''],
  ['a key in place of the provider', [KEY], ''],
])('connect refuses %s', async (_, args, input) => {
  const { run, home } = await commandLine();
  const { status, stderr } = await run(['connect', ...args], input);
  expect([status, existsSync(join(home, SECRETS))]).toEqual([2, false]);
  expect(stderr).not.toContain(KEY);
});

test('after a reply breaks off, the fallback goes on from there and replays no call', async () => {
  const anthropic = await scriptedAnthropic([says('Finished.')]);
  const breaks = (_body, response) => void response.end(chatLine({ content: 'So far, ' }));
  const { ask, home } = await commandLine([proposes('echo ran | tee -a log | rev'), breaks], {
    env: anthropic.env,
    files: { [CONFIG]: '[fallback]\nprovider = "anthropic"\n' },
  });
  const result = await ask(['--yes', '--online', 'do it']);
  expect([result.status, textOf(result)]).toEqual([0, 'So far, Finished.']);
  expect(readFileSync(join(home, 'log'), 'utf8')).toBe('ran\n');
  expect(JSON.stringify(anthropic.requests[0].messages)).toMatch(/tool_use.*tool_result.*nar.*So far/);
});

test('a cloud fallback gets nothing without consent', async () => {
  const anthropic = await scriptedAnthropic([says('Finished.')]);
  const { ask } = await commandLine([], {
    env: anthropic.env,
    files: { [CONFIG]: '[fallback]\nprovider = "anthropic"\n' },
  });
  expect((await ask(['--yes', 'hi'])).status).toBe(3);
  expect(anthropic.hits).toEqual([]);
});

test('a cloud model that stays down is retried, and then a local one takes over', async () => {
  const openai = await scriptedOpenAi(Array(4).fill(fails(503, 'Down.', { 'retry-after': '0' })));
  const files = { [CONFIG]: 'provider = "openai"\nmodel = "gpt-x"\n[fallback]\nprovider = "ollama"\n' };
  const result = await (await commandLine([says('From here.')], { env: openai.env, files })).ask(['hi']);
  expect([result.status, textOf(result)]).toEqual([0, 'From here.']);
  expect(openai.requests.map(({ model }) => model)).toEqual(Array(4).fill('gpt-x'));
});

test('--dry-run makes one request to a busy provider', async () => {
  const openai = await scriptedOpenAi([fails(429, 'Slow down.', { 'retry-after': '0' }), says('no')]);
  const { ask } = await commandLine([], { env: openai.env });
  expect((await ask(['--provider', 'openai', '--dry-run', 'hi'])).status).toBe(1);
  expect(openai.requests).toHaveLength(1);
});

test('six connects at once lose no key', async () => {
  const { run, home } = await commandLine();
  const providers = ['gemini', 'openai', 'anthropic', 'openrouter', 'nvidia', 'mistral'];
  const results = await Promise.all(providers.map((name) => run(['connect', name], `key-for-${name}\n`)));
  expect(results).toMatchObject(providers.map(() => ({ status: 0, stderr: '' })));
  const { version, ...keys } = JSON.parse(readFileSync(join(home, '.config/panemate/secrets.json'), 'utf8'));
  expect(Object.values(keys).sort()).toEqual(providers.map((name) => `key-for-${name}`).sort());
});

test.each([
  [['ask'], '', false],
  [['cmd'], '', false],
  [['ask'], 'gets_secrets = true', true],
])('%j with a server on loopback and `%s` sends a secret: %s', async (command, setting, isSent) => {
  const token = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
  const server = await scriptedOpenAi([says('```sh\necho hi\n```')], { key: null });
  const { run } = await commandLine([], {
    files: { [CONFIG]: `offline = true\n[providers.proxy]\nurl = "${server.url}"\nmodel = "any"\n${setting}` },
  });
  await run([...command, '--provider', 'proxy', `log in with ${token}`]);
  expect(JSON.stringify(server.requests)).toContain('log in with');
  expect(JSON.stringify(server.requests).includes(token)).toBe(isSent);
});
