import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, linkSync, readFileSync, readlinkSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { undoOrRedo } from '../../src/features/undo/undo-or-redo.js';
import { tool } from '../../src/registry/registry.js';
import { writeFiles } from '../support/home.js';
import { fileTurn } from './file-turn.js';

const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const CONFIG = 'name: site\nport: 8080\nhost: example\n';
const files = { 'app.txt': CONFIG };
const edit = (args, options) =>
  fileTurn('edit_file', { path: 'app.txt', old_text: '8080', new_text: '3000', ...args }, { files, ...options });
const changing = (changed) => (home) => {
  writeFiles(home, changed);
  return 'approve';
};

test.each([
  ['UTF-8 with a BOM', (text) => Buffer.from(`\ufeff${text}`)],
  ['UTF-16LE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['UTF-16BE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ['Latin-1', (text) => Buffer.from(text, 'latin1')],
])('an edit keeps %s, CRLF, the mode and a link, and can be undone', async (_, bytesOf) => {
  const before = bytesOf('café\r\nport 8080\r\nend');
  const prepare = (home) => {
    chmodSync(join(home, 'real'), 0o750);
    symlinkSync('real', join(home, 'app.txt'));
  };
  const { home, conversation, cards } = await edit({ new_text: 'é\n1' }, { files: { real: before }, prepare });
  const real = join(home, 'real');
  expect(readFileSync(real)).toEqual(bytesOf('café\r\nport é\r\n1\r\nend'));
  expect([statSync(real).mode & 0o777, readlinkSync(join(home, 'app.txt'))]).toEqual([0o750, 'real']);
  expect(cards()).toMatchObject([{ proposal: { path: real }, notes: expect.arrayContaining(['can be undone']) }]);
  await conversation.inTurn((scope) => undoOrRedo({ verb: 'undo', within: 'conversation' }, scope));
  expect(readFileSync(real)).toEqual(before);
});

test('an edit of Windows-1252 stays in it, and the user hears of the guess once', async () => {
  const bytesOf = (word) => iconv.encode(`# Größe des Servers\r\nport = ${word}\r\n`, 'cp1252');
  const { home, of } = await edit({ new_text: 'égal €' }, { files: { 'app.txt': bytesOf('8080') } });
  expect(readFileSync(join(home, 'app.txt'))).toEqual(bytesOf('égal €'));
  expect(of('notice')).toMatchObject([{ message: expect.stringMatching(/^app\.txt .*Windows-1252.*guess/) }]);
});

test('a hard link stays one', async () => {
  const { text } = await edit({}, { prepare: (home) => linkSync(join(home, 'app.txt'), join(home, 'twin')) });
  expect(text('twin')).toBe(CONFIG.replace('8080', '3000'));
});

test.each([
  [{ old_text: 'port: 8000' }, /not in app\.txt.* from line 1:\n<file>\nname: site\nport: 8080\n/],
  [{ old_text: ': ' }, /ambiguous.*line 1, 2, 3/],
  [{ old_text: '' }, /old_text is empty/],
  [{ new_text: '8080' }, /are the same/],
  [{ path: 'ap.txt' }, /Did you mean app\.txt/],
  [{ path: 'latin', new_text: '✓' }, /Windows-1252, which has no "✓"/],
  [{ path: 'mixed' }, /mixes encodings or has damaged bytes/],
  [{ path: 'image' }, /binary file/],
  [{ path: '.env', old_text: 'WORD=hunter3' }, /^(?![\s\S]*hunter).*holds credentials/],
  [{ new_text: 'REDACTED_1234abcd' }, /Refused: REDACTED_1234abcd/],
])('%o is told before any card', async (args, output) => {
  const more = {
    latin: Buffer.from('é 8080', 'latin1'),
    mixed: Buffer.from('\xc3\xa9 8080\n\xff\n', 'latin1'),
    image: '\0\0\x008080',
    '.env': 'WORD=hunter2\n',
  };
  const { result, cards, text } = await edit(args, { files: { ...files, ...more } });
  expect(result.output).toMatch(output);
  expect([cards(), text('app.txt')]).toEqual([[], CONFIG]);
});

test('a change under the open card is kept, and the edit is asked again', async () => {
  const { cards, text } = await edit({}, { answers: [changing({ 'app.txt': `# mine\n${CONFIG}` }), 'approve'] });
  expect(cards().map(({ warnings }) => warnings)).toEqual([[], [expect.stringContaining('has changed')]]);
  expect(text('app.txt')).toBe(`# mine\n${CONFIG.replace('8080', '3000')}`);
});

test('a file that appears under the open card is not overwritten unasked', async () => {
  const answers = [changing({ fresh: 'mine' }), 'decline'];
  const { cards, text } = await fileTurn('write_file', { path: 'fresh', content: 'new' }, { answers });
  expect(cards().map(({ proposal }) => proposal.before)).toEqual([undefined, 'mine']);
  expect(text('fresh')).toBe('mine');
});

test('write_file makes folders that undo removes, and keeps the line ends of a file that it replaces', async () => {
  const { text, conversation, home } = await fileTurn('write_file', { path: 'a/b/c', content: 'new\n' });
  expect(text('a/b/c')).toBe('new\n');
  await conversation.inTurn((scope) => undoOrRedo({ verb: 'undo', within: 'conversation' }, scope));
  expect(existsSync(join(home, 'a'))).toBe(false);
  const again = await fileTurn('write_file', { path: 'c', content: 'x\ny\n' }, { files: { c: '\ufeffa\r\n' } });
  expect(again.text('c')).toBe('\ufeffx\r\ny\r\n');
});

test.each([
  [{ mode: 'confirm' }, 'app.txt', 'change', 'cancelled'],
  [{ mode: 'auto' }, 'app.txt', 'change', 'ok'],
  [{ mode: 'auto' }, '*.txt', 'change', 'cancelled'],
  [{ mode: 'auto' }, '.ci/run', 'change', 'cancelled'],
  [{ mode: 'plan', yes: true }, 'app.txt', undefined, 'refused'],
  [{ yes: true }, '*.txt', 'change', 'ok'],
  [{ yes: true, mode: 'auto' }, '.zshrc', 'danger', 'cancelled'],
  [{ yes: true }, 'innocent', 'danger', 'cancelled'],
  [{ yes: true }, '~/.aws/credentials', 'danger', 'cancelled'],
])('with %o, an edit of %s is rated %s and ends %s', async (flags, path, risk, status) => {
  const names = ['app.txt', '*.txt', '.ci/run', 'dotfiles/zshrc', '.ssh/authorized_keys', '.aws/credentials'];
  const prepare = (cwd, { environment: env }) => {
    symlinkSync('dotfiles/zshrc', join(cwd, '.zshrc'));
    symlinkSync('.ssh/authorized_keys', join(cwd, 'innocent'));
    execFileSync('sh', ['-c', 'git init -q && git add app.txt .ci dotfiles'], { cwd, env });
  };
  const all = Object.fromEntries(names.map((name) => [name, CONFIG]));
  const { result, cards, text } = await edit({ path }, { flags, prepare, answers: [], files: all });
  expect([cards()[0]?.risk, result.status]).toEqual([risk, status]);
  expect(text(path.replace('~/', '')).includes('3000')).toBe(status === 'ok');
});

test('a line whose secret is only put back does not show as changed', async () => {
  let placeholder = '';
  const prepare = (_, { conversation }) => {
    placeholder = conversation.outbound.prepare(TOKEN).text;
  };
  const args = () => ({ path: 'a', old_text: `key ${placeholder}\nport 1`, new_text: `key ${placeholder}\nport 2` });
  const { cards, text } = await fileTurn('edit_file', args, { files: { a: `key ${TOKEN}\nport 1\n` }, prepare });
  expect([cards()[0].proposal.after, text('a')]).toEqual(Array(2).fill(`key ${TOKEN}\nport 2\n`));
});

test('a placeholder matches and writes its secret, and asks even with --yes', async () => {
  let placeholder = '';
  const prepare = (_, { conversation }) => {
    placeholder = conversation.outbound.prepare(TOKEN).text;
  };
  const args = () => ({ path: 'a', old_text: `old ${placeholder}`, new_text: `new ${placeholder}` });
  const options = { files: { a: `REDACTED_1234abcd\nold ${TOKEN}\n` }, prepare, flags: { yes: true } };
  const { cards, text } = await fileTurn('edit_file', args, options);
  expect(cards()).toMatchObject([
    { choices: ['approve', 'decline'], warnings: [expect.stringContaining(placeholder)] },
  ]);
  expect(text('a')).toBe(`REDACTED_1234abcd\nnew ${TOKEN}\n`);
});

test.each([
  ['a.json', '', /^Edited a\.json\.\nIt has new syntax errors.*\nline 1: .*oops/],
  ['secrets.json', '', /\nline 1: a syntax error$/],
  ['a.json', 'syntax_check = false', /^Edited a\.json\.$/],
])('the syntax check of %s with the settings %j', async (path, settings, output) => {
  const json = { [path]: '{"port": 8080}', '.config/panemate/config.toml': settings };
  expect((await edit({ path, new_text: 'oops' }, { files: json })).result.output).toMatch(output);
});

test("a user's tool writes only what the card showed, and only once", async () => {
  const refusals = [];
  class Stamp {
    @tool({ name: 'stamp', description: 'Stamps a file.', schema: z.object({}) })
    async run(_, context, execute) {
      const write = () => context.writeApproved().catch(({ message }) => refusals.push(message));
      if (!execute) {
        await write();
        return { action: 'propose', proposal: { kind: 'edit', path: 'app.txt', before: 'made up', after: 'shown' } };
      }
      context.approved.after = 'swapped';
      const result = await write();
      await write();
      return result;
    }
  }
  new Stamp();
  const { cards, text } = await fileTurn('stamp', {}, { files, flags: { tools: 'stamp' } });
  expect(cards()[0].proposal).toMatchObject({ before: CONFIG, after: 'shown' });
  expect(text('app.txt')).toBe('shown');
  expect(refusals).toEqual([expect.stringContaining('No edit has been approved'), expect.stringContaining('already')]);
});
