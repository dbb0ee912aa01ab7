import { expect, test } from 'vitest';
import { converse } from '../support/conversation.js';
import { proposes, says } from '../support/scripted-ollama.js';

const lastMessage = ({ messages }) => messages.at(-1).content;
const SMALL = { models: [{ name: 'scripted:1b', show: { model_info: { 'general.parameter_count': 3e9 } } }] };
const BUILD =
  'seq -f "compiling part%g.c" 300; echo "part7.c:12: error: no total"; seq -f "compiling more%g.c" 300; exit 2';

test('a small model gets a failed build in a few lines, and can ask for the rest in a code block', async () => {
  const replies = [proposes('sh build'), says('```bash\nread_file "output:1"\n```'), says('Seen.')];
  const { session, ollama } = await converse(replies, { ...SMALL, files: { build: BUILD }, answers: ['approve'] });
  await session.send({ text: 'build it' });
  expect(lastMessage(ollama.requests[1])).toBe(
    'Result:\npart7.c:12: error: no total\n[For the rest: read_file "output:1"]\n[exit code 2]',
  );
  expect(lastMessage(ollama.requests[2])).toContain('compiling part9.c');
});

const LOG = Array.from({ length: 320 }, (_, n) => {
  const line =
    n % 23 === 5 ? `ERROR payment ${n} was declined` : `INFO served /orders/${n} for a client in ${n % 31} ms`;
  return `2026-03-01T10:${10 + (n % 50)}:07Z ${line}`;
}).join('\n');

test('a piped log arrives with every error, in a tenth of its size', async () => {
  const { conversation, ollama, of } = await converse([says('Payments.')]);
  await conversation.send('what went wrong?', LOG);
  const sent = lastMessage(ollama.requests[0]);
  expect(sent.match(/ERROR payment/g)).toHaveLength(14);
  expect(sent.length).toBeLessThan(LOG.length / 10);
  expect(of('notice')[0].message).toMatch(/condensed/);
});

test('a piped log arrives whole for a question that needs every line', async () => {
  const { conversation, ollama } = await converse([says('The 30th.')]);
  const log = LOG.split('\n').slice(0, 50).join('\n');
  await conversation.send('which request was the slowest?', log);
  expect(lastMessage(ollama.requests[0])).toContain(log);
});

test('piped source code that speaks of errors arrives whole', async () => {
  const source = Array.from({ length: 80 }, (_, n) => `  if (bad${n}) throw new Error("failed: ${n}");`).join('\n');
  const { conversation, ollama } = await converse([says('It throws.')]);
  await conversation.send('explain this', source);
  expect(lastMessage(ollama.requests[0])).toContain(source);
});

const HOSTS = Array.from({ length: 4000 }, (_, n) => (n === 2000 ? 'zebra is on rack nine' : `host${n} is up`)).join(
  '\n',
);

async function afterCommands(request, ...commands) {
  const { session, shell, ollama, cwd } = await converse([says('Yes.')]);
  const records = commands.map(([command, output]) => ({ command, output, cwd, exitCode: 0, outputSeen: 'whole' }));
  shell.takeActivity = async () => [{ commands: records.splice(0) }];
  await session.send({ text: request });
  return lastMessage(ollama.requests[0]);
}

test('the line that a question names is sent, though its output was cut', async () => {
  expect(await afterCommands('where is zebra?', ['hosts', HOSTS], ['pwd', '/'])).toContain('zebra is on rack nine');
  expect(await afterCommands('what time is it?', ['hosts', HOSTS], ['pwd', '/'])).not.toContain('zebra');
});

test('an older output that was left out is sent when the question names its command', async () => {
  const disks = `/dev/sda1 97% /\n${'tmpfs 1% /run/something\n'.repeat(30)}`;
  const commands = [['df -h', disks], ...Array(4).fill(['hosts', HOSTS])];
  expect(await afterCommands('what time is it?', ...commands)).not.toContain('97%');
  expect(await afterCommands('what did df show?', ...commands)).toContain('97%');
});
