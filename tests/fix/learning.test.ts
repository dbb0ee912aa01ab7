import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { stateFolder } from '../../src/config/paths.js';
import { lessonOf } from '../../src/fix/lessons.js';
import { recallRepair } from '../../src/fix/recall.js';
import { SecretVault } from '../../src/privacy/secrets/vault.js';
import { forgetLearntFix, listLearntFixes, saveLearntFix } from '../../src/store/learnt-fixes.js';
import { allFinished } from '../../src/system/unfinished.js';
import { converse } from '../support/conversation.js';
import { scratchFolder } from '../support/home.js';
import { ROOT } from '../support/programs.js';
import { calls, proposes, says } from '../support/scripted-ollama.js';

const TOKEN = `ghp_${'a1B2c3'.repeat(6)}`;
const BUILD = 'sh build.sh';
const files = { 'build.sh': 'test -e conf || { echo "error: no settings" >&2; exit 4; }' };
const failure = (command, output, outputSeen = 'whole') => ({ command, cwd: '/', exitCode: 1, output, outputSeen });

/** With `failedInPane`, the user's own build has just failed. Resolves to the repairs that were learnt. */
async function learnt(request, steps, { failedInPane, answers = Array(9).fill('approve'), ...options } = {}) {
  const replies = [...steps.map((step) => (typeof step === 'string' ? proposes(step) : step)), says('Done.')];
  const { conversation, environment } = await converse(replies, { answers, files, ...options });
  if (failedInPane) conversation.thread.noteFailure(BUILD, 'exit code 4', 'error: no settings\n');
  await conversation.send(request, options.piped);
  await allFinished();
  return listLearntFixes(stateFolder(environment)).map(({ repair }) => repair);
}

describe('in a conversation', () => {
  test('the steps up to a rerun that succeeds are learnt, less those that only looked', async () => {
    expect(await learnt('build it', [BUILD, 'ls', 'touch conf', BUILD])).toEqual([`touch conf && ${BUILD}`]);
  });

  test("a repair of the user's own failure, or of a piped one, is learnt with no rerun", async () => {
    expect(await learnt('why did that fail?', ['touch conf'], { failedInPane: true })).toEqual(['touch conf']);
    expect(await learnt('fix this', ['touch conf'], { piped: 'error: no settings' })).toEqual(['touch conf']);
  });

  test("a stronger model's repair is learnt", async () => {
    const steps = [BUILD, calls('above_my_paygrade', { question: 'How?' }), says('```sh\ntouch conf\n```')];
    const settings = { '.config/panemate/config.toml': '[escalation]\nprovider = "ollama"' };
    expect(await learnt('build it', steps, { files: { ...files, ...settings } })).toEqual(['touch conf']);
  });

  test('unrelated, declined, fruitless and secret steps are not', async () => {
    const failedInPane = true;
    expect(await learnt('make a notes file', ['touch notes'], { failedInPane })).toEqual([]);
    expect(await learnt('fix it', ['touch conf'], { failedInPane, answers: ['decline'] })).toEqual([]);
    expect(await learnt('fix it', ['touch other', BUILD], { failedInPane })).toEqual([]);
    expect(await learnt('fix it', [`echo ${TOKEN} > conf`, BUILD], { failedInPane })).toEqual([]);
  });
});

describe('a learnt fix', () => {
  async function taught(failed, repair) {
    const folder = scratchFolder();
    await saveLearntFix(folder, lessonOf(failed, repair, new SecretVault()));
    const facts = { program: 'bash', cwd: '/', environment: {}, aliases: new Map(), functions: new Set() };
    const find = (...given) => recallRepair(failure(...given), folder, facts);
    return { folder, find, recall: (...given) => find(...given)?.command };
  }

  test('serves the same error at another time, and no other error', async () => {
    const { recall } = await taught(
      failure('./serve', '10:04:11 error: port 3000 is in use (pid 81)'),
      './stop && ./serve',
    );
    expect(recall('./serve', '11:30:00 error: port 3000 is in use (pid 907)')).toBe('./stop && ./serve');
    expect(recall('./serve -v', 'hello\n11:30:00 error: port 3000 is in use (pid 9)')).toBe('./stop && ./serve -v');
    expect(recall('./serve', '11:30:00 error: port 4000 is in use (pid 907)')).toBeUndefined();
    expect(recall('./serve', '', 'missing')).toBe('./stop && ./serve');
    expect(recall('./other', '', 'missing')).toBeUndefined();
  });

  test('that rewrote one command is not offered for another', async () => {
    const { recall } = await taught(failure('tar -xzf a.tar', 'gzip: stdin: not in gzip format'), 'tar -xf a.tar');
    expect(recall('tar -xzf b.tar', 'gzip: stdin: not in gzip format')).toBeUndefined();
  });

  test.each([
    ['git push --dry-run', 'git push -u origin main', 'git push --dry-run'],
    ['git push', 'git push -u origin main && git push', 'git push -n'],
    ['', 'git push -u origin main', 'git push --dry-run'],
    ['', 'git push -u origin main', 'git push --tags'],
    ['apt uninstall jq', 'apt install jq', 'apt uninstall jq'],
  ])('for `%s` that was `%s` is not offered for `%s`', async (old, repair, command) => {
    const { folder, recall } = await taught(failure(old, 'fatal: it failed'), repair);
    expect(listLearntFixes(folder)).toHaveLength(1);
    expect(recall(command, 'fatal: it failed')).toBeUndefined();
  });

  test('that leaves a flag out of the same command says so', async () => {
    const failed = ['tar -xzf a.tar', 'gzip: stdin: not in gzip format'];
    const { find } = await taught(failure(...failed), 'tar -xf a.tar');
    expect(find(...failed)).toMatchObject({
      command: 'tar -xf a.tar',
      reason: expect.stringMatching(/leaves out `-z`$/),
    });
  });

  test('keeps no line that holds a secret', async () => {
    const output = `using ${TOKEN}\nerror: the login has expired`;
    const { folder, recall } = await taught(failure('./push', output), './login');
    expect(readFileSync(join(folder, 'learnt-fixes.json'), 'utf8')).not.toMatch(/ghp_|REDACTED/);
    expect(recall('./push', output)).toBe('./login');
  });

  test('of version 1 is read, listed and forgotten', async () => {
    const stored = readFileSync(join(ROOT, 'tests/fixtures/stored/learnt-fixes-1.json'));
    const folder = scratchFolder({ 'learnt-fixes.json': stored });
    const summary = "`npm start` (Error: Cannot find module 'express') → `npm install && npm start`";
    expect(listLearntFixes(folder)).toMatchObject([{ id: 'f3a91c0', summary }]);
    expect([await forgetLearntFix(folder, 'f3a91c0'), await forgetLearntFix(folder, 'f3a91c0')]).toEqual([true, false]);
    expect(listLearntFixes(folder)).toEqual([]);
  });

  test('is never written over a file that cannot be read', async () => {
    const folder = scratchFolder({ 'learnt-fixes.json': '{"version": 2}' });
    await expect(saveLearntFix(folder, { command: 'a', error: [], repair: 'b' })).rejects.toThrow(/Update panemate/);
    expect(listLearntFixes(folder)).toEqual([]);
  });
});
