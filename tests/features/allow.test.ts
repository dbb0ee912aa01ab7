import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { converse } from '../support/conversation.js';
import { writeFiles } from '../support/home.js';
import { proposes, says } from '../support/scripted-ollama.js';

const STORE = '.local/state/panemate/allowed-commands.json';
const project = { 'a.txt': 'a' };

/** Whether the command, proposed in a turn of its own, waited for the user. */
async function asks({ ollama, conversation, cards }, command) {
  ollama.script.splice(0, Number.POSITIVE_INFINITY, proposes(command), says('Fine.'));
  await conversation.send('go');
  return cards().at(-1).choices.length > 0;
}

test('a card allows that very line for the conversation', async () => {
  const talk = await converse([], { project, answers: ['allow_conversation'] });
  expect(await asks(talk, 'echo 1 >> log')).toBe(true);
  expect(await asks(talk, 'echo 1 >> log')).toBe(false);
  expect(await asks(talk, 'echo 1 >> log 2')).toBe(true);
  expect(readFileSync(join(talk.cwd, 'log'), 'utf8')).toBe('1\n1\n');
  talk.session.clear();
  expect(await asks(talk, 'echo 1 >> log')).toBe(true);
});

test('what is allowed for a project is kept outside it, holds only there, and can be taken back', async () => {
  const first = await converse([], { project, answers: ['allow_project'] });
  await asks(first, 'touch x');
  expect(readdirSync(first.cwd).sort()).toEqual(['a.txt', 'x']);
  const env = { XDG_STATE_HOME: join(first.home, '.local/state') };
  const later = await converse([], { project, env, answers: ['decline', 'approve'] });
  expect(await asks(later, 'touch x')).toBe(true);
  await asks(later, `cd ${first.cwd}`);
  expect(await asks(later, 'touch x')).toBe(false);
  expect(await later.slash('/allow')).toContain(`1. \`touch x\`, in ${first.cwd}`);
  await later.slash('/allow --remove 1');
  expect(await asks(first, 'touch x')).toBe(true);
});

test('/allow takes a pattern, which covers no danger and no other command', async () => {
  const talk = await converse([], { project });
  mkdirSync(join(talk.cwd, 'src/deep'), { recursive: true });
  await talk.slash('/allow "rm"');
  await talk.slash('/allow --project touch *');
  expect(await asks(talk, 'touch b c')).toBe(false);
  expect(await asks(talk, 'rm b')).toBe(false);
  expect(await asks(talk, 'touch d && mkdir e')).toBe(true);
  expect(await asks(talk, 'rm -r src')).toBe(true);
  expect(talk.cards().at(-1)).toMatchObject({ risk: 'danger', choices: ['approve', 'edit', 'decline'] });
  await talk.slash('/allow --remove all');
  expect(await talk.slash('/allow')).toContain('No command runs unasked');
});

test('a bad pattern is refused with its cause, and allows nothing', async () => {
  const { slash } = await converse([], { files: { '.config/panemate/config.toml': 'commands.deny = ["git push"]' } });
  const causes = {
    'echo "a': 'does not parse',
    '*': 'names no program',
    '--project': 'names no program',
    'rm -rf /': 'is a danger',
    'make > log': 'redirect',
    'git push origin': 'settings deny',
    '--project make': 'in no project',
    '--all make': 'no flag --all',
    '--remove make': 'Nothing is allowed as `make`',
  };
  for (const [pattern, cause] of Object.entries(causes))
    await expect(slash(`/allow ${pattern}`)).rejects.toThrow(cause);
  expect(await slash('/allow')).toContain('No command runs unasked');
});

test('a damaged list is not written over, and the command still runs', async () => {
  const talk = await converse([], { project, answers: ['allow_project'] });
  writeFiles(talk.home, { [STORE]: '{"version": 1, "proj' });
  await asks(talk, 'touch x');
  expect(existsSync(join(talk.cwd, 'x'))).toBe(true);
  expect(talk.of('notice')[0].message).toMatch(/only in this conversation.*is damaged/);
  expect(readFileSync(join(talk.home, STORE), 'utf8')).toBe('{"version": 1, "proj');
  expect(await asks(talk, 'touch x')).toBe(false);
});

test('a line that a card allowed asks again in another project', async () => {
  const files = { 'other/a.txt': 'a' };
  const answers = ['allow_conversation', 'approve', 'approve', 'decline'];
  const talk = await converse([], { files, project: { 'src/a.txt': 'a' }, answers });
  await asks(talk, 'touch x');
  await asks(talk, 'cd src');
  expect(await asks(talk, 'touch x')).toBe(false);
  await asks(talk, 'cd ../../other');
  expect(await asks(talk, 'touch x')).toBe(true);
  expect(await talk.slash('/allow')).toContain(`\`touch x\`, in this conversation, in ${talk.cwd}`);
});
