import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { asScript } from '../../src/features/export/script.js';
import { lastMessage } from '../support/cli.js';
import { converse } from '../support/conversation.js';
import { scratchFolder } from '../support/home.js';
import { missing, SHELLS } from '../support/programs.js';
import { calls, proposes, says } from '../support/scripted-ollama.js';

const approving = () => Array(20).fill('approve');

test('/save writes a script that does again what worked, and no more', async () => {
  const replies = [
    proposes('mkdir out && cd out'),
    proposes('touch failed; false'),
    calls('write_file', { path: 'a.txt', content: "it's\none\n" }),
    calls('edit_file', { path: 'a.txt', old_text: 'one', new_text: '$two' }),
    proposes("echo 'DB_PASSWORD=hunter2hunter2' > settings"),
    proposes('touch regretted'),
    says('Done.'),
  ];
  const flags = { tools: 'run_command,write_file,edit_file' };
  const { conversation, slash, cwd, home } = await converse(replies, { project: {}, flags, answers: approving() });
  await expect(slash('/save early.sh')).rejects.toThrow('nothing to save');
  await conversation.send('set it up');
  await slash('/undo');
  expect(await slash('/save ~/again.sh')).toMatch(/^Saved 4 steps.*set SECRET_1/);

  const script = join(home, 'again.sh');
  expect(readFileSync(script, 'utf8')).not.toContain('hunter2');
  rmSync(join(cwd, 'out'), { recursive: true });
  expect(spawnSync(script, { encoding: 'utf8' }).stderr).toContain('SECRET_1');
  execFileSync(script, { env: { PATH: process.env.PATH, SECRET_1: 'new one' } });
  const made = readdirSync(join(cwd, 'out')).map((name) => [name, readFileSync(join(cwd, 'out', name), 'utf8')]);
  expect(Object.fromEntries(made)).toEqual({ 'a.txt': "it's\n$two\n", settings: 'DB_PASSWORD=new one\n' });
});

test.skipIf(missing(...SHELLS)).each(SHELLS)(
  'a script for %s keeps to its folders, its machine and its failures',
  (program) => {
    const cwd = join(scratchFolder(), "it's \\ here");
    mkdirSync(join(cwd, 'sub'), { recursive: true });
    const steps = [
      { command: 'cd sub; touch one # a comment' },
      { command: 'touch far\ntouch farther', remote: true, host: 'web1' },
      { command: 'touch repl', program: 'python' },
      { command: 'touch "two REDACTED_12345678"' },
      { command: 'false && true' },
      { command: 'touch late' },
    ].map((step) => ({ cwd, program, remote: false, ...step }));
    const { text, named } = asScript(steps, { edits: new Map(), shell: 'sh', redact: String });
    const env = { PATH: process.env.PATH, HOME: join(cwd, '..'), SECRET_1: 'a $b' };
    expect([named, spawnSync(program, ['-c', text], { env }).status]).toEqual([2, 1]);
    expect(readdirSync(cwd, { recursive: true }).sort()).toEqual(['sub', 'sub/one', 'two a $b']);
  },
);

test('/export withholds secrets, and replaces a file only on a card that /undo takes back', async () => {
  const replies = [proposes('cat app.log'), says('It is:\n```\ncut off')];
  const project = { 'app.log': 'DB_PASSWORD=hunter2hunter2\n```\n', 'dear.md': 'dear\n' };
  const answers = ['approve', 'decline', 'approve', 'decline', 'approve', 'approve'];
  const { conversation, slash, cwd, cards } = await converse(replies, { project, answers });
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  await conversation.send('what is in the log');
  await slash('/export new.md');
  expect(existsSync(join(cwd, 'new.md'))).toBe(false);
  await slash('/export new.md');
  expect(read('new.md')).toMatch(
    /## You\n\nwhat is in the log\n\n## panemate\n\n```sh\ncat app.log\n```\n\n````text\n[^`]*DB_PASSWORD=\[secret\]\n```\n[^`]*````\n\nIt is:\n```\ncut off\n```\n$/,
  );
  expect(await slash('/export dear.md')).toBe('Nothing was written.');
  expect([cards().at(-1).proposal.before, read('dear.md')]).toEqual(['dear\n', 'dear\n']);
  await slash('/export dear.md');
  expect(read('dear.md')).toBe(read('new.md'));
  await slash('/undo');
  expect(read('dear.md')).toBe('dear\n');
  for (const [name, why] of [
    ['', 'Name the file'],
    ['.', 'is a folder'],
    ['no/a.md', 'There is no folder'],
  ])
    await expect(slash(`/export ${name}`)).rejects.toThrow(why);
});

test('/export keeps a file that appears while its card is open', async () => {
  const answers = [({ proposal }) => writeFileSync(proposal.summary.slice('Create '.length), 'mine') ?? 'approve'];
  const { conversation, slash, cwd } = await converse([says('Hello.')], { answers });
  await conversation.send('hi');
  await expect(slash('/export a.md')).rejects.toThrow('a.md');
  expect(readFileSync(join(cwd, 'a.md'), 'utf8')).toBe('mine');
});

test('/retry sends the last request again, and none from before /clear', async () => {
  const { conversation, session, slash, ollama, of } = await converse([says('No idea.'), says('Port 80.')]);
  await conversation.send('which port');
  await slash('/retry');
  await expect.poll(() => of('done')).toHaveLength(2);
  expect(lastMessage(ollama.requests[1])).toMatch(/which port$/);
  session.clear();
  await conversation.inTurn(async () => {});
  await expect(slash('/retry')).rejects.toThrow('no request');
});
