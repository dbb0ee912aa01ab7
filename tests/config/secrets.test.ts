import { lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { everyKey, findKey, loadSecrets, removeKeys, secretsPath, storeKey } from '../../src/config/secrets.js';
import { loadSettings } from '../../src/config/settings.js';
import { usableService } from '../../src/models/service.js';
import { testHome } from '../support/home.js';

const SECRETS = '.config/panemate/secrets.json';
const CONFIG = '.config/panemate/config.toml';

test('the keys of every preset and entry are loaded, and other variables are not', () => {
  const { env } = testHome({ [CONFIG]: '[providers.a]\nkey_variable = "TEAM_KEY"\n[providers.my-box]\n' });
  const keys = { NVIDIA_API_KEY: 'n', ANTHROPIC_API_KEY: 'a', TEAM_KEY: 't', PANEMATE_MY_BOX_KEY: 'b' };
  expect(loadSecrets({ ...env, ...keys, OTHER_KEY: 'o' })).toEqual(keys);
});

test('either name in the environment beats the file, whose key is still withheld', () => {
  const { env } = testHome({ [SECRETS]: '{"GEMINI_API_KEY": "stored"}' });
  expect(findKey(['GEMINI_API_KEY', 'GOOGLE_API_KEY'], { ...env, GOOGLE_API_KEY: 'exported' }).value).toBe('exported');
  expect(everyKey({ ...env, GEMINI_API_KEY: 'exported' })).toEqual(['exported', 'stored']);
});

test('a new file is private and versioned', async () => {
  const { env } = testHome();
  await storeKey('A_KEY', 'a', env);
  const path = secretsPath(env);
  expect([path, dirname(path)].map((name) => statSync(name).mode & 0o777)).toEqual([0o600, 0o700]);
  expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual({ version: 1, A_KEY: 'a' });
});

test('a linked file with a BOM and CRLF keeps its link and its other keys, and becomes private', async () => {
  const { home, env } = testHome({
    [CONFIG]: '',
    'dotfiles/keys': '\ufeff{\r\n"A_KEY": "a",\r\n"B_KEY": "b"\r\n}\r\n',
  });
  symlinkSync(join(home, 'dotfiles/keys'), secretsPath(env));
  await storeKey('C_KEY', 'c', env);
  expect([await removeKeys(['A_KEY'], env), await removeKeys(['A_KEY'], env)]).toEqual([true, false]);
  expect(loadSecrets(env)).toEqual({ B_KEY: 'b', C_KEY: 'c' });
  expect(lstatSync(secretsPath(env)).isSymbolicLink()).toBe(true);
  expect(statSync(secretsPath(env)).mode & 0o777).toBe(0o600);
});

test.each([
  '{"A_KEY": "a" "b"}',
  '{"A_KEY": "a" /* mine */}',
  '["a"]',
  '{"A_KEY": {"value": "a"}}',
  '{"version": 2, "A_KEY": "a"}',
])('%s is never overwritten', async (text) => {
  const { env } = testHome({ [SECRETS]: text });
  await expect(storeKey('B_KEY', 'b', env)).rejects.toThrow(/secrets\.json/);
  await expect(removeKeys(['A_KEY'], env)).rejects.toThrow(/secrets\.json/);
  expect(readFileSync(secretsPath(env), 'utf8')).toBe(text);
});

test.each([
  ['[providers.My_Box]', /small letters, digits and hyphens/],
  ['[providers.ollama]', /under \[ollama\]/],
  ['[providers.box]\nformat = "grpc"', /Use one of: openai, anthropic/],
  ['[providers.box]\nkey = "hush"', /^(?!.*hush).*no setting `providers.box.key`/],
])('the entry %j is refused', (text, message) => {
  expect(() => loadSettings(testHome({ [CONFIG]: text }).env)).toThrow(message);
});

test('comments, a last comma and stray spaces are read past', () => {
  const { env } = testHome({ [SECRETS]: '// Keys\n{"version": "1",\u00a0"A_KEY ": "a//b,}",\n}' });
  expect(loadSecrets(env)).toEqual({ A_KEY: 'a//b,}' });
});

test.each([
  ['{\n"A_KEY": "a",\n"B_KEY": hush\n}', /^(?!.*hush).*secrets\.json, near line 3/],
  ['{\n"A_KEY": "hush\n}', /^(?!.*hush).*secrets\.json, near line 2/],
  ['{"A_KEY": ["hush"]}', /^(?!.*hush).*secrets\.json: `A_KEY` must be text/],
])('%j names the place and not the key', (text, message) => {
  expect(() => loadSecrets(testHome({ [SECRETS]: text }).env)).toThrow(message);
});

test('a misspelt name is pointed out when the key is missed', () => {
  const { env } = testHome({ [SECRETS]: '{"gemini_apikey": "a"}' });
  expect(() => usableService('gemini', { settings: loadSettings(env), environment: env })).toThrow(
    'secrets.json has `gemini_apikey`. Did you mean `GEMINI_API_KEY`?',
  );
});
