import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { attachPrinter } from '../../../src/ui/one-shot/print-turn.js';
import { commandCard, recordingSession } from '../samples.js';

const TURN = [
  { type: 'request', text: 'why' },
  { type: 'phase', phase: 'reading' },
  { type: 'thinking', text: 'hm' },
  { type: 'text', text: 'Look\x1b' },
  { type: 'text', text: '[2J\x9b\u202e' },
  { type: 'reply_end', cut: false },
  { type: 'tool_call', call: { id: 'c1', name: 'run_command', args: { command: 'ls' } } },
  { type: 'proposal', card: commandCard('ls', { choices: [] }) },
  { type: 'answer', id: 'p1', choice: 'approve' },
  { type: 'waiting', callId: 'c1', wait: 'running' },
  { type: 'tool_result', callId: 'c1', name: 'run_command', status: 'ok', summary: 'ran ls', output: 'a' },
  { type: 'notice', message: 'mind' },
  { type: 'text', text: 'Half' },
  { type: 'reply_end', cut: true },
  { type: 'error', message: 'broke' },
  { type: 'done', reason: 'error' },
];

function print(events, json) {
  const session = recordingSession();
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const detach = attachPrinter(session, { json, stdout, stderr, environment: { HOME: '/home/alice' } });
  session.emit(...events);
  detach();
  return { stdout: String(stdout.read() ?? ''), stderr: String(stderr.read() ?? ''), calls: session.calls };
}

test('the answer goes to stdout, and all else to stderr', () => {
  const { stdout, stderr } = print(TURN, false);
  expect(stdout).toBe('Look^[[2J<U+009B><U+202E>\nHalf\n');
  expect(stderr.split('\n')).toEqual([
    ' change · alice@laptop · ~/site',
    ' $ ls',
    ' ✓ ran ls',
    ' • mind',
    ' [the reply was cut off here]',
    ' ✗ broke',
    '',
  ]);
});

test('JSON has the promised events and fields, with done last', () => {
  const { stdout, stderr } = print([...TURN, { type: 'notice', message: 'late' }], true);
  expect(
    stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { type: 'thinking', text: 'hm' },
    { type: 'text', text: 'Look\x1b' },
    { type: 'text', text: '[2J\x9b\u202e' },
    { type: 'tool_call', call_id: 'c1', name: 'run_command', args: { command: 'ls' } },
    {
      type: 'proposal',
      id: 'p1',
      call_id: 'c1',
      kind: 'command',
      command: 'ls',
      risk: 'change',
    },
    { type: 'answer', id: 'p1', choice: 'approve' },
    { type: 'tool_result', call_id: 'c1', name: 'run_command', status: 'ok', output: 'a' },
    { type: 'notice', message: 'mind' },
    { type: 'text', text: 'Half' },
    { type: 'error', message: 'broke' },
    { type: 'done', reason: 'error' },
  ]);
  expect(stdout).toContain('[2J\\u009b\\u202e');
  expect(stderr).toBe('');
});

test('a cloud reply and a retry are told on stderr, or as JSON notices', () => {
  const events = [
    { type: 'countdown', message: 'It is busy.', untilMs: 0 },
    { type: 'reply_from', source: 'big' },
    { type: 'text', text: 'Far' },
    { type: 'reply_end', cut: false, tokens: { prompt: 120, reply: 8 } },
    { type: 'hint', text: 'failed', request: 'why' },
  ];
  expect(print(events, false)).toMatchObject({
    stdout: 'Far\n',
    stderr: ' • It is busy.\n   trying again in 0s\n cloud · big\n 120 tokens sent · 8 received\n',
  });
  expect(print(events, true).stdout.trim().split('\n').map(JSON.parse)).toEqual([
    { type: 'notice', message: 'It is busy.' },
    { type: 'notice', message: 'The next reply is from big.' },
    { type: 'text', text: 'Far' },
  ]);
});

test.each([false, true])('with no terminal a card is shown and goes unanswered (json: %s)', async (json) => {
  const { stderr, calls } = print([{ type: 'proposal', card: commandCard('rm a') }], json);
  expect(stderr).toBe(' change · alice@laptop · ~/site\n $ rm a\n');
  await expect.poll(() => calls).toEqual([['answer', 'p1', { choice: 'unanswered' }]]);
});
