import { expect, test } from 'vitest';
import { withBlockAsCall } from '../../src/stream/block-call.js';

const LS = '```bash\nls\n```';
const JOB = { wish: 'job', succeeded: [] };
const FACT = { wish: 'fact', succeeded: [] };
const AFTER_WORK = { wish: 'job', succeeded: ['mv a b'] };

async function read(pieces, terms, reason = 'stop', messages = []) {
  async function* reply() {
    yield* [...pieces.map((text) => ({ type: 'text', text })), { type: 'end', reason, calls: [], problems: [] }];
  }
  const events = [];
  for await (const event of withBlockAsCall(reply(), terms, messages)) events.push(event);
  return [events.map(({ text }) => text ?? '').join(''), events.at(-1).calls[0]?.args.command];
}

test.each([
  [LS, JOB, '', 'ls'],
  [`${LS}\n\nResult:\na.txt`, JOB, '', 'ls'],
  ['```\nfind . -exec rm {} \\;\n```\n', JOB, '', 'find . -exec rm {} \\;'],
  ['```sh\nmkdir a\ncd a', JOB, '', 'mkdir a\ncd a'],
  ['```ls -l```', JOB, '', 'ls -l'],
  ['`ls -l`\n', JOB, '', 'ls -l'],
  [`Run this: ${LS}`, JOB, 'Run this: ', 'ls'],
  ['1. List:\n   ```bash\n   ls\n   ```\n2. Then', JOB, '1. List:\n', 'ls'],
  ['```bash\r\nls\r\n```\r\n', JOB, '', 'ls'],
  [`\`\`\`python\n1\n\`\`\`\n${LS}`, JOB, '```python\n1\n```\n', 'ls'],
  ["```bash\ncat > a.md <<'E'\n```js\n1\n```\nE\n```", JOB, '', "cat > a.md <<'E'\n```js\n1\n```\nE"],
  [`To see them, run:\n${LS}`, FACT, 'To see them, run:\n', 'ls'],
  [`Moved. Now list them:\n${LS}`, AFTER_WORK, 'Moved. Now list them:\n', 'ls'],
])('%j gives a call, however it is split', async (reply, terms, prose, command) => {
  for (const pieces of [[reply], [...reply]]) expect(await read(pieces, terms)).toEqual([prose, command]);
});

test.each([
  ['Use `ls`, or `ls -l`.', JOB],
  ['`ls` lists files.', JOB],
  ['`22`', FACT],
  ['`SIGKILL`', FACT],
  ['`home`', FACT],
  ['```\ntotal 4\n```', JOB],
  [`Never run this:\n${LS}`, JOB],
  [`It is 22. To check:\n${LS}\nThat is all.`, FACT],
  [`It lists files, for example:\n${LS}`, FACT],
  [LS, { wish: 'explanation', succeeded: [] }],
  [`Moved. If you want to remove it:\n${LS}`, AFTER_WORK],
  [`Moved. You can check with:\n${LS}`, AFTER_WORK],
  ['```bash\nmv a b\n```', AFTER_WORK],
])('%j stays text, however it is split', async (reply, terms) => {
  for (const pieces of [[reply], [...reply]]) expect(await read(pieces, terms)).toEqual([reply, undefined]);
});

test('a block that ran out of tokens is no call', async () => {
  expect(await read(['```bash\nrm -r build/'], JOB, 'length')).toEqual(['```bash\nrm -r build/', undefined]);
});

test.each([
  ['tool', 'cd /\nls\n[exit code 0]', '', undefined],
  ['tool', '1\tcd /\n2\tls', 'It holds:\n', undefined],
  ['user', '<file>\nls\n</file>\n\nwhat does a.sh do?', 'It runs:\n', undefined],
  ['tool', 'To install:\n  ls\n[exit code 0]', 'Now I follow that:\n', 'ls'],
  ['tool', 'Did you mean this?\n  ls\n[exit code 1]', '', 'ls'],
  ['user', 'ls', '', 'ls'],
])('a block that copies a %s message of %j, after %j, gives the call %s', async (role, content, leadIn, command) => {
  expect((await read([leadIn + LS], JOB, 'stop', [{ role, content }]))[1]).toBe(command);
});

test.each([
  ['write me a script that lists files', undefined],
  ['list the files', '#!/bin/sh\nls'],
])('for "%s", a whole script gives the call %j', async (content, command) => {
  expect((await read(['```sh\n#!/bin/sh\nls\n```'], JOB, 'stop', [{ role: 'user', content }]))[1]).toBe(command);
});
