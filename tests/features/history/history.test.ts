import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { searchHistory } from '../../../src/features/history/search.js';
import { SecretVault } from '../../../src/privacy/secrets/vault.js';
import { commandLine, lastMessage } from '../../support/cli.js';
import { converse } from '../../support/conversation.js';
import { testHome } from '../../support/home.js';
import { missing } from '../../support/programs.js';
import { calls, proposes, says } from '../../support/scripted-ollama.js';
import { enterCommand, startShell } from '../../support/shells.js';
import { SMALL } from '../jobs/support.js';

const search = (env, words, limit = 20) => searchHistory(words.split(' '), limit, env, new SecretVault([]));
const commandsIn = async (...args) => (await search(...args)).matches.map(({ command }) => command);
/** Written by atuin 18.24.1, with the last commands still in the write-ahead log, and one deleted. */
const atuinFiles = (folder) =>
  Object.fromEntries(
    ['history.db', 'history.db-wal'].map((name) => [
      join(folder, name),
      gunzipSync(readFileSync(join(import.meta.dirname, `fixtures/atuin-18.24-${name}.gz`))),
    ]),
  );

describe.skipIf(missing('tmux', 'zsh', 'fish'))('a history that the shell itself wrote', () => {
  test.each([
    ['bash', 'HISTFILE=~/.cache/mine; HISTTIMEFORMAT="%F "', 'history -w'],
    ['zsh', '\nHISTFILE="$HOME/.cache/mine"; SAVEHIST=99; setopt extended_history', 'fc -W'],
    ['fish', '', 'history save'],
  ])('%s', async (shell, rc, save) => {
    const { first, env } = await startShell(shell, { hooks: false, rcAfter: rc, files: { '.cache/.keep': '' } });
    const typed = ["echo 'Größe — 日本語 →'", "echo 'two\nlines'", String.raw`echo 'a\nb\\c'`];
    for (const line of [...typed, ' echo private', save]) await enterCommand(first, line.replace('\n', '\r'));
    await expect.poll(async () => (await commandsIn(env, 'echo')).sort()).toEqual(typed.toSorted());
    expect(await commandsIn(env, String.raw`a\nb`)).toEqual([typed[2]]);
    expect((await search(env, 'GRÖ 本')).matches).toEqual([
      { command: typed[0], source: shell, timeMs: expect.closeTo(Date.now(), -6) },
    ]);
  });
});

test.each(['.atuin/data', '.local/share/atuin'])(
  "atuin's database in %s is read, and left as it is",
  async (folder) => {
    const { run, home } = await commandLine([], { files: atuinFiles(folder) });
    expect((await run(['history'])).stdout.replace(/^.{16} atuin {2}|^ {24}|(?<=REDACTED_)\w+/gm, '')).toBe(
      'echo 100%_done\nmysql -u root -pREDACTED_ shop\nfor f in *.png; do\n  optipng "$f"\ndone\nrsync -a site/ web1:/srv/Über\n',
    );
    expect(JSON.parse((await run(['history', '--json', 'über', '-a'])).stdout)).toMatchObject({ source: 'atuin' });
    expect(readdirSync(join(home, folder))).toEqual(['history.db', 'history.db-wal']);
    expect(readdirSync(home).filter((name) => name.startsWith('panemate-'))).toEqual([]);
  },
);

test('no secret is shown or can be guessed, though its line looks like nothing alone', async () => {
  const body = 'b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQAAAAAAAAABAAAAMwAAAAtzc2gtZW';
  const lines = [
    'export DB_PASSWORD=hunter2hunter2',
    'login hunter2hunter2',
    'cat > key <<EOF',
    '-----BEGIN OPENSSH PRIVATE KEY-----',
    body,
    '-----END OPENSSH PRIVATE KEY-----',
    'EOF',
  ];
  const { env } = testHome({ '.bash_history': lines.join('\r\n') });
  expect((await commandsIn(env, '')).join('\n')).not.toMatch(/hunter2|b3Blbn/);
  expect(await commandsIn(env, 'login')).toEqual([expect.stringMatching(/^login REDACTED_\w+$/)]);
  expect(await commandsIn(env, 'PASSWORD=hun')).toEqual([]);
});

test('no command is lost or torn where a long file is read in blocks', async () => {
  const commands = Array.from({ length: 1800 }, (_, n) => `echo 'é${n}\n${'x'.repeat(n % 400)}'`);
  const { env } = testHome({
    '.zsh_history': commands.map((command, n) => `: ${1e9 + n}:0;${command.replace('\n', '\\\n')}\n`).join(''),
  });
  expect(await commandsIn(env, 'echo', 5000)).toEqual(commands.toReversed());
  expect(await commandsIn(env, 'é17 x', 1)).toEqual([commands[1799]]);
});

test('a history that cannot be read is named, and the others are searched', async () => {
  const files = {
    '.bash_history': 'ls\n\0\0\0make \x1b]0;x\x07all\n',
    '.atuin/data/history.db': 'no database'.repeat(99),
  };
  const { run, home } = await commandLine([], { files });
  mkdirSync(join(home, '.zsh_history'));
  const { status, stdout, stderr } = await run(['history', 'make']);
  expect([status, stdout]).toEqual([0, 'bash  make ^[]0;x^Gall\n']);
  expect(stderr).toMatch(
    /\.zsh_history, cannot be read \(it is not an ordinary file\)[\s\S]*history\.db, cannot be read/,
  );
  expect(await run(['history', '--limit', '0'])).toMatchObject({ status: 2 });
  expect(await run(['history', 'nowhere'])).toMatchObject({ status: 1, stdout: '' });
});

test('of what panemate proposed, only what ran is found, and as it ran', async () => {
  const replies = [proposes('echo one'), proposes('echo two; false'), proposes('echo three')];
  const answers = [{ choice: 'edit', text: 'echo edited' }, 'approve', 'approve', 'decline'];
  const { conversation, environment } = await converse(replies, { answers });
  await conversation.send('go');
  await conversation.archive.audited;
  expect(await commandsIn(environment, 'echo')).toEqual(['echo two; false', 'echo edited']);
});

test.each([
  ['what was the rsync I used last month?', true],
  ['search history for ffmpeg', true],
  ['find the docker command from yesterday', true],
  ['show the history of setup.py', false],
  ['delete the logs from yesterday', false],
])('“%s” brings the tool: %s', async (request, isBrought) => {
  const { conversation } = await converse([says('So.')]);
  await conversation.send(request);
  expect(conversation.thread.offeredTools.find('search_history') !== undefined).toBe(isBrought);
});

test.each([
  ['what was the ffmpeg command I used last week?', 'approve', 1],
  ['how did I shrink that talk the other day?', 'decline', 0],
  ['why did the ffmpeg command I ran fail?', undefined, 1],
  ['what was the rsync command I used last week?', undefined, 1],
])('for a small model, “%s” is searched by panemate, to the answer %s', async (request, answer, asked) => {
  const files = { '.bash_history': 'ffmpeg -i talk.mov talk.mp4\nls\n' };
  const { conversation, ollama, cards } = await converse([says('So.')], { files, models: SMALL, answers: [answer] });
  await conversation.send(request);
  expect([cards().length, ollama.requests.length]).toEqual([answer ? 1 : 0, asked]);
  expect(JSON.stringify(ollama.requests).includes('talk.mov')).toBe(answer === 'approve');
});

test.each(['approve', 'decline'])('the model gets what the card showed, or nothing: %s', async (answer) => {
  const { conversation, ollama, cards } = await converse([calls('search_history', { words: 'mysql' }), says('That.')], {
    files: { '.bash_history': 'ls -la\nmysql -u root -phunter2hunter2 shop\n' },
    flags: { mode: 'auto' },
    answers: [answer],
  });
  await conversation.send('which command did I use for the shop database?');
  const [, shown] = cards()[0].proposal.summary.split('\n');
  expect(shown).toMatch(/^mysql -u root -pREDACTED_\w+ shop$/);
  if (answer === 'approve') expect(lastMessage(ollama.requests[1])).toBe(`<history>\n${shown}\n</history>`);
  else expect(JSON.stringify(conversation.thread.request)).not.toContain('root');
});
