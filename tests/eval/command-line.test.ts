import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sampleOrder } from '../../src/eval/order.js';
import { builtInTasks, FAMILIES } from '../../src/eval/tasks/built-in.js';
import { commandLine, lastMessage } from '../support/cli.js';
import { scratchFolder } from '../support/home.js';
import { calls, proposes, says, sendJson } from '../support/scripted-ollama.js';
import { noSandbox } from './support.js';

const definitions = Object.values(FAMILIES).flat();
const isOpening = (body) => body.messages.at(-1).content.includes('folder /');

/** A model that knows each task's right answer, and gives commands in that form. */
const knowing = (write) => (body) => {
  const asked = body.messages.findLast(({ role }) => role === 'user').content;
  const failed = ({ failed }) => !failed || asked.includes(failed);
  const task = definitions.find((definition) => asked.endsWith(definition.request) && failed(definition));
  if (!task || !isOpening(body)) return says('Done.');
  return task.says ? says(task.right) : write(task.right);
};
const always = (reply) => Array(300).fill(reply);
const asText = (command) => says(JSON.stringify({ name: 'run_command', arguments: { command } }));

const SEEDS = [...Array(1000).keys()];
const RENAME_FIRST = String(SEEDS.find((seed) => sampleOrder(builtInTasks(), seed)[0].id === 'command/rename'));
const ONLY_RENAME = ['eval', '--json', '--sample', '1', '--seed', RENAME_FIRST];

describe.skipIf(noSandbox)('panemate eval', () => {
  test('prints a table by family, and leaves nothing in the home', async () => {
    const { run, home } = await commandLine(always(knowing(proposes)));
    const { status, stdout, stderr } = await run(['eval', '--sample', '10']);
    expect(status).toBe(0);
    for (const family of Object.keys(FAMILIES)) expect(stdout).toMatch(new RegExp(`^${family} +2/2 +100% +\\d+ `, 'm'));
    expect(stdout).toMatch(/^all +10\/10 +100%/m);
    expect(stderr.match(/^pass /gm)).toHaveLength(10);
    expect(readdirSync(home)).toEqual([]);
  });

  test('--raw recovers no call that is written as text', async () => {
    const { run } = await commandLine(always(knowing(asText)));
    const report = async (...flags) => JSON.parse((await run(['eval', '--json', '--sample', '5', ...flags])).stdout);
    expect(await report()).toMatchObject({ version: 1, raw: false, complete: true, total: { tasks: 5, passed: 5 } });
    expect(await report('--raw')).toMatchObject({
      raw: true,
      total: { passed: 1 },
      families: { question: { passed: 1 } },
    });
  });

  test('--cache sends the model only the requests that it has not had', async () => {
    const { run, ollama } = await commandLine(always(knowing(proposes)));
    const results = async (only) =>
      JSON.parse((await run(['eval', '--json', '--cache', 'replies', '--only', only])).stdout).results;
    const [{ tokens }] = await results('command/rename');
    const first = ollama.requests.length;
    expect(await results('command/rename')).toMatchObject([{ passed: true, tokens }]);
    expect(ollama.requests).toHaveLength(first);
    expect(await results('command/rename,question/')).toHaveLength(13);
    expect(ollama.requests).toHaveLength(first + 12);
  });

  test('a model that only claims the job is done fails', async () => {
    const { run } = await commandLine([says('I have renamed it.')]);
    const { results } = JSON.parse((await run(ONLY_RENAME)).stdout);
    expect(results).toMatchObject([{ id: 'command/rename', passed: false }]);
    expect(results[0].transcript).toContain('model: I have renamed it.');
  });

  test('commands and read_file reach the scratch tree, and nothing else', async () => {
    const outside = scratchFolder({ 'private.txt': 'private words' });
    const { run, ollama } = await commandLine([
      proposes(`cd docs; touch ${outside}/new; ln -s ${outside} link`),
      calls('read_file', { path: 'guide.md' }),
      calls('read_file', { path: 'link/private.txt' }),
      calls('read_file', { path: join(outside, 'private.txt') }),
      says('Done.'),
    ]);
    await run(ONLY_RENAME);
    const [, , inside, ...others] = ollama.requests.map(lastMessage);
    expect(inside).toContain('Open the shop.');
    expect(others).toHaveLength(2);
    for (const result of others) expect(result).not.toContain('private words');
    expect(others[0]).toContain('outside the working folder');
    expect(existsSync(join(outside, 'new'))).toBe(false);
  });

  test('a failing server ends the run, and costs the model no task', async () => {
    const broken = (_, response) => sendJson(response, 500, { error: 'out of memory' });
    const { run } = await commandLine([says('Done.'), broken]);
    const { status, stdout, stderr } = await run(['eval', '--json', '--seed', RENAME_FIRST]);
    expect(status).toBe(1);
    expect(stderr).toContain('out of memory');
    expect(JSON.parse(stdout)).toMatchObject({ complete: false, total: { tasks: 1 } });
  });

  test('Ctrl-C reports what has been scored, and removes the scratch tree', async () => {
    const { start, ollama } = await commandLine([says('Done.'), () => undefined]);
    const { child, ended } = start(['eval', '--seed', RENAME_FIRST]);
    await expect.poll(() => ollama.requests.length).toBe(2);
    const [, folder] = /folder (\S+)\/project/.exec(lastMessage(ollama.requests[1]));
    expect(existsSync(folder)).toBe(true);
    child.kill('SIGINT');
    expect(await ended).toMatchObject({ status: 130, stdout: expect.stringMatching(/all +0\/1.*stopped before/s) });
    expect(existsSync(folder)).toBe(false);
  });

  test.skipIf(process.platform !== 'linux')('a suite is also put to the model plainly', async () => {
    const suite = [
      { query: 'make a folder', gold: 'mkdir /testbed/new', difficulty: 0 },
      { query: 'show a file', gold: 'cat absent.txt', difficulty: 2 },
    ];
    const { run, ollama } = await commandLine(
      [proposes('mkdir /testbed/old'), says('Done.'), says('Use this:\n```bash\nmkdir testbed/new\n```')],
      { files: { 'suite.json': JSON.stringify(suite) } },
    );
    const report = JSON.parse((await run(['eval', '--json', '--suite', 'suite.json'])).stdout);
    expect(report).toMatchObject({
      skipped: ['1'],
      families: { easy: { tasks: 1, passed: 0 } },
      plain: { total: { tasks: 1, passed: 1 } },
    });
    expect(ollama.requests[2].tools).toBeUndefined();
  });
});

test.skipIf(process.platform !== 'linux')('without a sandbox it refuses, before any request', async () => {
  const { run, ollama } = await commandLine([], { env: { PATH: scratchFolder() } });
  const { status, stderr } = await run(['eval']);
  expect(status).toBe(1);
  expect(stderr).toMatch(/only in a sandbox.*Install the bubblewrap package/);
  expect(ollama.requests).toEqual([]);
});

test.each([
  [['--sample', '0'], '--sample cannot be "0"'],
  [['--seed', '1.5'], '--seed cannot be "1.5"'],
  [['--only', 'absent'], `No task's id has "absent"`],
  [['--suite', 'absent.json'], 'there is no such file'],
])('%j is wrong usage', async (flags, message) => {
  const { run } = await commandLine();
  expect(await run(['eval', ...flags])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
