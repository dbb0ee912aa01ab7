import { expect, test } from 'vitest';
import { loadSecrets } from '../../src/config/secrets.js';
import { loadSettings } from '../../src/config/settings.js';
import { testHome } from '../support/home.js';

const withFile = (name, content, env = {}) => ({
  HOME: testHome({ [`.config/panemate/${name}`]: content }).home,
  ...env,
});
const TOML = 'model = "from-file"\n[ollama]\nnum_ctx = 8192\nhost = "file-host"\n';

test('the environment beats the file, which beats the defaults', () => {
  const settings = loadSettings(withFile('config.toml', TOML, { OLLAMA_HOST: 'env-host', PANEMATE_MODEL: ' ' }));
  expect(settings).toMatchObject({ model: 'from-file', mode: 'confirm', ollama: { host: 'env-host', num_ctx: 8192 } });
});

test.each([
  ['a BOM', `\ufeff${TOML}`],
  ['CRLF', TOML.replaceAll('\n', '  \r\n')],
  ['no-break spaces', TOML.replaceAll(' ', '\u00a0')],
  ['a code fence', `\`\`\`toml\n${TOML}\`\`\`\n`],
  ['spaces inside quotes', TOML.replace('"from-file"', '" from-file "')],
  ['values in other spellings', `mode = "Confirm"\noffline = "False"\n${TOML.replace('8192', '"8192"')}`],
  ['UTF-16', Buffer.from(`\ufeff${TOML}`, 'utf16le')],
])('a file with %s reads as a clean one', (_, content) => {
  expect(loadSettings(withFile('config.toml', content))).toEqual(loadSettings(withFile('config.toml', TOML)));
});

test.each([
  ['mode = "atuo"', /config\.toml: `mode` cannot be "atuo"\. Did you mean "auto".*confirm, auto, plan/],
  ['[ollama]\nnumctx = 1', /`ollama\.numctx`\. Did you mean `ollama\.num_ctx`/],
  ['[providers.box]\nwindwo = 1', /Did you mean `providers\.box\.window`/],
  ['ollama.num_ctx = "8.192"', /`ollama\.num_ctx` cannot be "8\.192"\. Write it as a number/],
  ['commands.allow = "ls"', /Write it as a list/],
  ['num_ctx = 1', /Did you mean `ollama\.num_ctx`/],
  ['max_steps = "many"', /`max_steps` cannot be "many"/],
  ['\nmodel = qwen', /config\.toml, line 2/],
])('%j names the file, the key and the cure', (content, message) => {
  expect(() => loadSettings(withFile('config.toml', content))).toThrow(message);
});

test('a wrong value in a variable names the variable', () => {
  expect(() => loadSettings(withFile('config.toml', '', { PANEMATE_DOWNLOAD_SOURCE: 'ftp' }))).toThrow(
    /^PANEMATE_DOWNLOAD_SOURCE: /,
  );
});

test('keys come from the environment, then from secrets.json', () => {
  const stored = JSON.stringify({ version: 1, GEMINI_API_KEY: 'stored', TEAM_KEY: ' team ' });
  const environment = withFile('secrets.json', stored, { GEMINI_API_KEY: 'exported', UNRELATED: 'x' });
  expect(loadSecrets(environment)).toEqual({ GEMINI_API_KEY: 'exported', TEAM_KEY: 'team' });
});

test('a broken secrets.json is named, and never quoted', () => {
  const load = () => loadSecrets(withFile('secrets.json', '{"GEMINI_API_KEY": hush}'));
  expect(load).toThrow(/secrets\.json/);
  expect(load).not.toThrow(/hush/);
});
