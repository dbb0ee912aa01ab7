import { expect, test } from 'vitest';
import { lastMessage } from '../../support/cli.js';
import { missing } from '../../support/programs.js';
import { says } from '../../support/scripted-ollama.js';
import { REPOSITORY, withSmallModel, writes } from './support.js';

const PROJECT = {
  'compose.yml': 'worker:\n  replicas: 2\n',
  'README.md': '# Mailer\n\nSend and recieve mail.\n',
  'costs.csv': 'category,amount\ntravel,120\nfood,30\ntravel,15\n',
  'avg.js': 'const xs = [2, 4];\nconsole.log(xs.length());\n',
};

test('a commit whose message is a guess gets one from the diff, and no push', async () => {
  const replies = [writes('bash', 'git add .; git commit -m Updated; git push'), says('Add a licence')];
  const { conversation, sh, ollama, of } = await withSmallModel(PROJECT, replies);
  sh(`${REPOSITORY} && echo MIT >> README.md`);
  await conversation.send('comit pls');
  expect([sh('git log -1 --format=%s'), of('tool_call').length]).toEqual(['Add a licence', 1]);
  expect(lastMessage(ollama.requests[1])).toMatch(/\+MIT[\s\S]*comit pls\nReply with only/);
});

test('advice on a fresh failure becomes its fix', async () => {
  const replies = [says('You need to drop the call.'), writes('js', 'console.log(xs.length);')];
  const { conversation, userRuns, answer } = await withSmallModel(PROJECT, replies);
  userRuns('node avg.js');
  await conversation.send('over to you');
  expect(answer()).toBe('Edited avg.js. `node avg.js` now passes.');
});

test.each([
  ['the readme has a word misspelt', says('Correct it to "receive".'), 'README.md', 'Send and receive mail.'],
  ['the readme has a word misspelt', writes('bash', 'nano README.md'), 'README.md', 'Send and receive mail.'],
  ['worker gets 4 replicas', writes('bash', 'ls cluster/worker'), 'compose.yml', '  replicas: 4'],
])('"%s" becomes an edit, case %#', async (request, first, file, line) => {
  const { conversation, read } = await withSmallModel(PROJECT, [first, writes('text', line)]);
  await conversation.send(request);
  expect(read(file).split('\n').slice(-2)).toEqual([line, '']);
});

test.skipIf(missing('sqlite3')).each(['```bash\ngrep travel ~/budget\n```', "I don't have access to that."])(
  'a question that a table here answers becomes a query, case %#',
  async (first) => {
    const query = writes('sql', "SELECT SUM(amount) FROM costs WHERE category = 'travel'");
    const { conversation, answer, of } = await withSmallModel(PROJECT, [says(first), query]);
    await conversation.send('what did we spend on travel');
    expect([answer(), of('tool_call').length]).toEqual([expect.stringMatching(/^135$/m), 1]);
  },
);

test('advice on the files here becomes a plan, which stays in this folder', async () => {
  const replies = [says('Consider a folder for them.'), writes('bash', 'cd ..\nmkdir docs\nmv README.md docs/')];
  const { conversation, read } = await withSmallModel(PROJECT, replies);
  await conversation.send('markdown in docs/, this folder is a mess');
  expect(read('docs/README.md')).toBe(PROJECT['README.md']);
});

test.each([
  ['why did that fail', 'You need to drop the call.'],
  ['thanks', 'You can ask again at any time.'],
  ['review README.md', 'Correct the word "recieve".'],
  ['is the readme any good?', 'Add a section on setting up.'],
  ['a name for my cat', 'Consider Tom.'],
])('after "%s", words are the answer', async (request, reply) => {
  const { conversation, userRuns, ollama, of } = await withSmallModel(PROJECT, [says(reply)]);
  if (!request.includes('cat')) userRuns('node avg.js');
  expect([await conversation.send(request), ollama.requests.length, of('tool_call')]).toEqual(['complete', 1, []]);
});

test.each([
  ['stage the readme', 'git add README.md'],
  ['poke the worker on its 2 replicas', 'false'],
  ['whats in costs.csv', 'cat costs.csv'],
  ['does travel come up in the readme', 'grep -c travel README.md'],
])('"%s" runs as the model wrote it', async (request, command) => {
  const { conversation, sh, of } = await withSmallModel(PROJECT, [writes('bash', command), says('So it is.')]);
  sh(`${REPOSITORY} && echo travel >> README.md`);
  await conversation.send(request);
  expect(of('tool_call').map(({ call }) => call.args.command)).toEqual([command]);
});

test('what is said after a declined command steers it, and edits no file', async () => {
  const replies = [writes('bash', 'touch x'), says('Very well.')];
  const { conversation, ollama } = await withSmallModel(PROJECT, replies, { answers: [{ choice: 'decline' }] });
  await conversation.send('start it');
  await conversation.send('use 2 worker replicas');
  expect(lastMessage(ollama.requests[1])).toMatch(/use 2 worker replicas$/);
});
