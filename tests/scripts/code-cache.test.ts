import { spawnSync } from 'node:child_process';
import { chmodSync, chownSync, cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { defaultSettings } from '../../src/config/default-settings.js';
import { loadSettings } from '../../src/config/settings.js';
import { scratchFolder, testHome, writeFiles } from '../support/home.js';
import { ROOT } from '../support/programs.js';

const CACHE = `check-${process.version}-${process.arch}.v8`;
const NOBODY = 65_534;

/** The real launcher, around a bundle that prints a word from one chunk and never uses another. */
function install(word = 'first') {
  const folder = scratchFolder();
  cpSync(join(ROOT, 'bin'), join(folder, 'bin'), { recursive: true });
  const build = (text) =>
    writeFiles(folder, {
      'dist/main.cjs': `// ${text}\nrequire.later('./absent.cjs'); console.log(require.later('./word.cjs').word);`,
      'dist/word.cjs': `exports.word = '${text}';`,
    });
  build(word);
  const { home, env } = testHome();
  const run = (command = 'check') =>
    spawnSync(process.execPath, [join(folder, 'bin/panemate.js'), command], { env, encoding: 'utf8' }).stdout.trim();
  return { dist: join(folder, 'dist'), home, build, run };
}

test('compiled code is written once, and never serves a later build of the same length', () => {
  const { dist, home, build, run } = install('first');
  expect(run()).toBe('first');
  const { ino } = statSync(join(dist, CACHE));
  expect([run(), statSync(join(dist, CACHE)).ino]).toEqual(['first', ino]);
  build('later');
  expect(run()).toBe('later');
  expect(readdirSync(home)).toEqual([]);
});

test.each([
  ['cut short', (data) => data.subarray(0, -40)],
  ['empty', () => ''],
  [
    'of another version',
    (data) => Buffer.from(data.toString('latin1').replace('"version":1', '"version":2'), 'latin1'),
  ],
])('a cache that is %s is replaced', (_, damage) => {
  const { dist, run } = install();
  run();
  const damaged = Buffer.from(damage(readFileSync(join(dist, CACHE))));
  writeFileSync(join(dist, CACHE), damaged);
  expect(run()).toBe('first');
  expect(readFileSync(join(dist, CACHE))).not.toEqual(damaged);
});

test("an install that is not the user's to write keeps the cache in their home, but not for uninstall", () => {
  const { dist, home, run } = install();
  // No mode stops root.
  if (process.getuid() === 0) chownSync(dist, NOBODY, NOBODY);
  chmodSync(dist, 0o555);
  onTestFinished(() => chmodSync(dist, 0o755));
  expect([run('uninstall'), readdirSync(home)]).toEqual(['first', []]);
  expect([run(), run()]).toEqual(['first', 'first']);
  expect([existsSync(join(dist, CACHE)), readdirSync(join(home, '.cache/panemate/code'))]).toEqual([false, [CACHE]]);
});

test('the default settings, which the bundle holds as JSON, are those of a file that sets nothing', () => {
  const variables = { PANEMATE_MODEL: ' any: text ', OLLAMA_HOST: 'any text' };
  const withFile = testHome({ '.config/panemate/config.toml': 'version = 1' }).env;
  expect(loadSettings({ ...testHome().env, ...variables })).toEqual(loadSettings({ ...withFile, ...variables }));
  expect(JSON.parse(JSON.stringify(defaultSettings()))).toEqual(defaultSettings());
});
