import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ConversationFile } from '../../src/store/conversation-file.js';
import { commandLine } from '../support/cli.js';
import { shellWithCopilot } from '../support/copilot.js';
import { PANEMATE } from '../support/programs.js';
import { proposes, says } from '../support/scripted-ollama.js';

const STATE = '.local/state/panemate';
const savedIn = (home) =>
  readdirSync(join(home, STATE, 'conversations')).map((name) =>
    readFileSync(join(home, STATE, 'conversations', name), 'utf8'),
  );

test('a conversation is listed, found, shown and deleted with its audit records', async () => {
  const { ask, run, home } = await commandLine([proposes('echo 97% full'), says('Nearly \x1b]0;full\x07.')]);
  await ask(['--yes', 'how is the disk']);
  const [, id] = /^(\w{8}) {2}[\d-]{10} \d\d:\d\d {2}how is the disk\n$/.exec((await run(['chats'])).stdout);
  expect((await run(['chats', 'search', '97%', 'DISK'])).stdout).toMatch(new RegExp(`^${id}.*\n {4}echo 97% full\n$`));
  expect((await run(['chats', 'show', id.slice(0, 3)])).stdout).toMatch(
    /^› how is the disk\n\n\$ echo 97% full\n {2}97% full\n.*exit code 0.*\n\nNearly \^\[\]0;full\^G\.\n$/,
  );
  expect(await run(['chats', 'delete'])).toMatchObject({ status: 2, stderr: expect.stringContaining('--all') });
  expect(await run(['chats', 'delete', id])).toMatchObject({ status: 0 });
  expect(savedIn(home)).toEqual([]);
  expect(readdirSync(join(home, STATE))).not.toContain('audit.jsonl');
});

test('processes that resume one conversation at once each write a file of their own', async () => {
  const names = ['alpha', 'beta', 'gamma'];
  const waitsForAll = async () => {
    await expect.poll(() => ollama.requests.length).toBe(1 + names.length);
    return says('Fine.');
  };
  const { ask, ollama, home } = await commandLine([says('Begun.'), ...names.map(() => waitsForAll)]);
  await ask(['begin']);
  const [id] = readdirSync(join(home, STATE, 'conversations'));
  const runs = await Promise.all(names.map((name) => ask(['--resume', id.slice(0, 8), name])));
  expect(runs.map(({ status }) => status)).toEqual([0, 0, 0]);
  // A copy starts with what the original held by then, so its own request is its last.
  const answered = savedIn(home).filter((text) => text.includes('Fine.'));
  expect(answered.map((text) => [...text.matchAll(/"request":"(\w+)"/g)].at(-1)[1]).sort()).toEqual(names);
  for (const text of savedIn(home)) expect(text).toContain('Begun.');
});

test('when the disk fills in the middle of a line, there is one notice, and what was saved opens', async () => {
  const long = 'word '.repeat(1000);
  const { ask, ollama, env, home } = await commandLine([says(long), says('Back.')]);
  const limited = ['-c', 'ulimit -f 2; exec "$@"', 'bash', process.execPath, PANEMATE, 'ask', 'talk'];
  const { stdout, stderr } = await execa('bash', limited, {
    env,
    extendEnv: false,
    cwd: home,
    input: '',
    detached: true,
  });
  expect(stdout.trim()).toBe(long.trim());
  expect(stderr.match(/Make room/g)).toHaveLength(1);
  expect(savedIn(home)[0]).toMatch(/"User: talk"\]\}\n$/);
  await ask(['--continue', 'again']);
  expect(ollama.requests[1].messages[1].content).toContain('talk');
});

test('/resume in the pane shows where a conversation stood, and goes on from there', async () => {
  const replies = [proposes('echo listening on 8443'), says('It uses port 8443.'), says('Still 8443.')];
  const { open, ollama } = await shellWithCopilot('bash', replies);
  const pane = await open();
  pane.enter('which port does the shop use');
  await pane.answer('y');
  await pane.waitFor('It uses port 8443.');
  pane.enter('/clear');
  await expect.poll(() => pane.screen()).not.toContain('It uses');
  pane.enter('/resume shop port');
  await pane.waitFor(/▸ \w{8} {2}\d{4}-/);
  pane.press('Enter');
  await pane.waitFor('It uses port 8443.');
  expect(pane.screen()).toMatch(/› which port does the shop use\s+• `echo listening on 8443`/);
  pane.enter('and now');
  await pane.waitFor('Still 8443.');
  expect(ollama.requests[2].messages.slice(0, -2)).toEqual(ollama.requests[1].messages);
});

test('deleting all conversations says what stays, and purge deletes that too', async () => {
  const files = { 'a.txt': 'a', '.config/panemate/rules.md': 'Be brief.', [`${STATE}/memory.md`]: '- A fact' };
  const { ask, run, home } = await commandLine([proposes('rm a.txt'), says('Gone.')], { files });
  await ask(['--yes', 'remove it']);
  expect((await run(['chats', 'delete', '--all'])).stdout).toMatch(/Undo copies.* stay\. `panemate purge`/);
  expect(await run(['purge'])).toMatchObject({ status: 3 });
  expect(readdirSync(join(home, STATE))).toEqual(expect.arrayContaining(['undo', 'memory.md']));

  const open = new ConversationFile(join(home, STATE));
  open.append({ type: 'tools', names: [] }, String);
  expect(await run(['purge', '--yes'])).toMatchObject({ status: 1, stderr: expect.stringContaining(open.id) });
  open.close();
  expect(await run(['purge', '--yes'])).toMatchObject({ status: 0 });
  expect(readdirSync(join(home, STATE), { recursive: true }).sort()).toEqual(['locks', 'undo', 'undo/locks']);
  expect((await run(['purge'])).stdout).toContain('Nothing is stored');
  expect(readdirSync(join(home, '.config/panemate'))).toEqual(['rules.md']);
});

test('purge leaves the copies of a command that still runs', async () => {
  const command = 'rm a.txt; touch began; until test -e free; do sleep 0.02; done';
  const { ask, run, home } = await commandLine([proposes(command), says('Gone.')], {
    files: { 'a.txt': 'dear', '.config/panemate/config.toml': 'save_conversations = false' },
  });
  const asked = ask(['--yes', 'remove it']);
  await expect.poll(() => readdirSync(home)).toContain('began');
  expect(await run(['purge', '--yes'])).toMatchObject({ status: 1, stderr: expect.stringContaining('still runs') });
  writeFileSync(join(home, 'free'), '');
  await asked;
  expect(await run(['undo', '--yes'])).toMatchObject({ status: 0 });
  expect(readFileSync(join(home, 'a.txt'), 'utf8')).toBe('dear');
});
