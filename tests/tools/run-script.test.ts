import { existsSync, readFileSync, readlinkSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { converse } from '../support/conversation.js';
import { missing } from '../support/programs.js';
import { scriptedGemini } from '../support/scripted-gemini.js';
import { calls, says } from '../support/scripted-ollama.js';
import { programFolder } from '../support/setup.js';

const project = { 'a.txt': 'one\n', 'b.txt': 'two\n', 'swap/inner': 'x' };
const CHANGES = `echo more >> a.txt; chmod +x a.txt; rm b.txt; mkdir -p new/deep; printf '\\0\\1' > new/deep/c; ln -s a.txt link
rm swap/inner; rmdir swap; echo file > swap; echo done`;

async function script(language, code, options = {}) {
  const talk = await converse([calls('run_script', { language, code }), says('Done.')], {
    project,
    flags: { tools: 'run_script' },
    ...options,
  });
  const at = (name) => join(talk.cwd, name);
  const go = async () => (await talk.session.send({ text: 'go' })) && talk.of('tool_result')[0];
  return { ...talk, at, text: (name) => readFileSync(at(name), 'utf8'), go };
}

describe.skipIf(missing('bwrap'))('run_script', () => {
  test.each([
    ['shell', 'cat a.txt'],
    ['javascript', "console.log(require('fs').readFileSync('a.txt', 'utf8'))"],
    ['javascript', "import { readFile } from 'node:fs/promises';\nconsole.log(await readFile('a.txt', 'utf8'))"],
    ...(missing('python3') ? [] : [['python', "print(open('a.txt').read())"]]),
  ])('gives the output of %s with no card', async (language, code) => {
    const { go, cards } = await script(language, code);
    expect([await go(), cards()]).toMatchObject([{ status: 'ok', output: 'one\n[exit code 0]' }, []]);
  });

  test('keeps its changes after a card, as one undo step', async () => {
    const { go, cards, text, at, slash } = await script('shell', CHANGES, { answers: ['approve', 'approve'] });
    expect(await go()).toMatchObject({ status: 'ok', output: expect.stringMatching(/^done\n.*Kept: changed a.txt/s) });
    expect(cards()).toMatchObject([{ notes: ['can be undone'], rehearsal: { counts: { deleted: 2 } } }]);
    expect([text('link'), readlinkSync(at('link')), text('new/deep/c'), text('swap')]).toEqual([
      'one\nmore\n',
      'a.txt',
      '\0\x01',
      'file\n',
    ]);
    expect([statSync(at('a.txt')).mode & 0o100, existsSync(at('b.txt'))]).toEqual([0o100, false]);
    await slash('/undo');
    expect([...Object.keys(project).map(text), existsSync(at('new'))]).toEqual([...Object.values(project), false]);
  });

  test.each([
    ['is declined', CHANGES, 'decline', /declined/],
    ['fails', `${CHANGES}; exit 3`, undefined, /exit code 3.*dropped/s],
    ['meets a file that was saved meanwhile', CHANGES, 'meddle', /^b.txt has changed since/],
  ])('keeps nothing when it %s', async (_, code, choice, output) => {
    const meddle = () => writeFileSync(at('b.txt'), 'mine') ?? 'approve';
    const { go, text, at } = await script('shell', code, { answers: [choice === 'meddle' ? meddle : choice] });
    expect((await go()).output).toMatch(output);
    expect([text('a.txt'), existsSync(at('b.txt')), existsSync(at('new'))]).toEqual(['one\n', true, false]);
  });

  test.each([
    ['diary/today', '~/diary'],
    ['today', '~/today'],
    ['.config/diary/today', '~/.config'],
  ])('asks before the model sees ~/%s, though the code does not name it', async (path, name) => {
    const code = `cat "$HOME/$(echo ${[...path].reverse().join('')} | rev)"`;
    const { go, cards, ollama } = await script('shell', code, {
      files: { [path]: 'dear diary' },
      answers: ['decline'],
    });
    expect((await go()).status).toBe('declined');
    expect(cards()).toMatchObject([{ risk: 'read', proposal: { summary: expect.stringContaining(name) } }]);
    expect(JSON.stringify(ollama.requests)).not.toContain('dear diary');
  });

  test('is not for a model on another machine, and neither is its earlier output', async () => {
    const gemini = await scriptedGemini([calls('run_script', { language: 'shell', code: 'rev b.txt' }), says('Done.')]);
    const { go, slash, ollama } = await script('shell', 'rev a.txt', { env: gemini.env, answers: ['approve'] });
    await go();
    await slash('/model gemini');
    await go();
    expect(JSON.stringify(ollama.requests)).toMatch(/\beno\b/);
    expect(JSON.stringify(gemini.requests[1])).toContain('only to a model on this machine');
    expect(JSON.stringify(gemini.requests)).not.toMatch(/\b(eno|owt)\b/);
  });

  test.each([
    ['with a sandbox', () => ({}), true],
    ['with none', () => ({ PATH: programFolder({}) }), false],
  ])('%s, whether it can be had; it is never in the first request', async (_, env, canBeHad) => {
    const { session, ollama, of } = await converse([calls('request_tools', {}), says('Done.')], { env: env() });
    await session.send({ text: 'go' });
    expect(JSON.stringify(ollama.requests[0])).not.toMatch(/run_script|edit_files/);
    expect(of('tool_result')[0].output.includes('run_script')).toBe(canBeHad || process.platform === 'darwin');
  });
});
