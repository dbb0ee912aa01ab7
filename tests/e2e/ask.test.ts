import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { commandLine, lastMessage } from '../support/cli.js';
import { missing, PANEMATE } from '../support/programs.js';
import { calls, chatLine, proposes, says, sendJson } from '../support/scripted-ollama.js';
import { startShell } from '../support/shells.js';

test('the answer goes to stdout, and all else to stderr', async () => {
  const { run, ollama } = await commandLine([proposes('echo from-shell'), says('It printed a word.')]);
  const { status, stdout, stderr } = await run(['ask', '--yes', 'print', 'something']);
  expect({ status, stdout }).toEqual({ status: 0, stdout: 'It printed a word.\n' });
  expect(stderr).toContain('echo from-shell');
  expect(lastMessage(ollama.requests[0])).toMatch(/print something$/);
  expect(ollama.requests[0]).toMatchObject({ stream: true, options: { num_ctx: expect.any(Number) } });
});

test('--json prints the promised events, with done last', async () => {
  const { ask } = await commandLine([[{ thinking: 'Hm.' }, ...proposes('echo out; exit 7')], says('It failed.')]);
  const { events, of } = await ask(['--yes', 'go']);
  const [{ call_id }] = of('tool_call');
  const [{ id }] = of('proposal');
  expect(events).toMatchObject([
    { type: 'thinking', text: 'Hm.' },
    { type: 'tool_call', name: 'run_command', args: { command: 'echo out; exit 7' } },
    { type: 'proposal', call_id, kind: 'command', command: 'echo out; exit 7', risk: expect.any(String) },
    { type: 'answer', id, choice: 'approve' },
    {
      type: 'tool_result',
      call_id,
      name: 'run_command',
      status: 'error',
      output: expect.stringMatching(/out\n.*exit code 7/),
    },
    { type: 'text', text: 'It failed.' },
    { type: 'done', reason: 'complete' },
  ]);
});

test.each([
  [[], 'touch made'],
  [['--yes'], 'rm -rf kept; touch made'],
])('with flags %o and no terminal, `%s` stops with status 3', async (flags, command) => {
  const { ask, home } = await commandLine([proposes(command)], { files: { 'kept/file': 'x' } });
  const { status, events } = await ask([...flags, 'go']);
  expect([status, events.at(-1)]).toEqual([3, { type: 'done', reason: 'needs_approval' }]);
  expect(existsSync(join(home, 'made'))).toBe(false);
});

test('--dry-run makes one request, reports a recovered call and runs nothing', async () => {
  const written = says('<tool_call>{"name": "bash", "arguments": {"cmd": "touch made"}}</tool_call>');
  const { ask, home, ollama } = await commandLine([written, says('')]);
  const { status, of } = await ask(['--dry-run', '--yes', 'go']);
  expect([status, of('tool_call')]).toMatchObject([0, [{ name: 'run_command', args: { command: 'touch made' } }]]);
  expect(existsSync(join(home, 'made'))).toBe(false);
  await ask(['--dry-run', 'go']);
  expect(ollama.requests).toHaveLength(2);
});

test('--tools offers exactly those, and request_tools adds a group at the end', async () => {
  const { ask, ollama } = await commandLine([says('One.'), calls('request_tools', { group: 'manual' }), says('Two.')]);
  await ask(['--tools', 'read_file', 'go']);
  await ask(['go']);
  const [only, before, after] = ollama.requests.map(({ tools }) => tools.map((tool) => tool.function.name));
  expect(only).toEqual(['read_file']);
  expect(after).toEqual([...before, 'read_manual']);
});

test('piped input is context, or the request when there is no other', async () => {
  const { run, ollama } = await commandLine([says('A.'), says('B.')]);
  await run(['ask', 'what broke'], `${'fine\n'.repeat(50_000)}ERROR disk full\n${'fine\n'.repeat(50_000)}`);
  await run(['ask'], 'what is a FIFO?\n');
  expect(lastMessage(ollama.requests[0])).toMatch(/<input>[\s\S]*ERROR disk full[\s\S]*<\/input>\n\nwhat broke$/);
  expect(lastMessage(ollama.requests[1])).toMatch(/\n\nwhat is a FIFO\?\s*$/);
});

test('the user is told when piped rows are cut, and the model can read any of them', async () => {
  const rows = Array.from(
    { length: 5000 },
    (_, index) => `${index + 1},customer ${index + 1},${'note '.repeat(12)}end`,
  );
  const { ask } = await commandLine([
    calls('read_file', { path: 'output:1', start_line: 2500, end_line: 2501 }),
    says('.'),
  ]);
  const { of } = await ask(['who is 2500?'], `${rows.join('\n')}\n`);
  expect(of('notice')).toMatchObject([{ message: expect.stringMatching(/cut.* gets \d\d+ of its 5000 lines/) }]);
  expect(of('tool_result')).toMatchObject([{ output: rows.slice(2499, 2501).join('\n') }]);
});

test('the middle of one long line of JSON is within reach', async () => {
  const json = JSON.stringify(Array.from({ length: 9000 }, (_, id) => ({ id, name: `customer ${id}` })));
  const { ask } = await commandLine([
    calls('read_file', { path: 'output:1', start_line: 300, end_line: 300 }),
    says('.'),
  ]);
  const [{ output }] = (await ask(['who?'], json)).of('tool_result');
  expect(json.indexOf(output)).toBeGreaterThan(150_000);
  expect(output.length).toBeGreaterThan(500);
});

test.each([
  ['UTF-16', Buffer.from('\ufeffGröße: 5\r\nEnde\r\n', 'utf16le'), 'Größe: 5\nEnde', []],
  ['Latin-1', Buffer.from('Größe: 5\nEnde\n', 'latin1'), 'Größe: 5\nEnde', [/Windows-1252, which is a guess/]],
  ['text that quotes the mark for binary data', '[binary data, not shown]\n', '[binary data, not shown]', []],
  ['lines that end in CR', 'one\rtwo\r', 'one\ntwo', []],
  ['gzip data', gzipSync('some text\n'), 'some text', []],
  [
    'binary data',
    gzipSync('some text '.repeat(99)).subarray(1),
    '[binary data, not shown]',
    [/Binary data .* left out/],
  ],
  ['9 MB', `${'a line\n'.repeat(1_350_000)}last`, 'a line\nlast', [/over 8 MB/, /of its 1350001 lines/]],
])('piped %s is read, and the user hears what was done to it', async (_, input, text, notices) => {
  const { ask, ollama } = await commandLine([says('.')]);
  const { of } = await ask(['what is it?'], input);
  expect(lastMessage(ollama.requests[0])).toContain(`\n${text}\n`);
  expect(of('notice')).toMatchObject(notices.map((notice) => ({ message: expect.stringMatching(notice) })));
});

test.skipIf(missing('tmux'))('a user at a terminal is told that the pipe was empty', async () => {
  const { first } = await startShell('sh');
  first.enter(`true | '${process.execPath}' '${PANEMATE}' ask`);
  await first.waitFor(/Nothing came through the pipe.*no question/s);
});

test('the time limit ends a command, and the model is told', async () => {
  const files = { '.config/panemate/config.toml': 'command_timeout = 1' };
  const { ask } = await commandLine([proposes('sleep 600'), says('It hung.')], { files });
  expect((await ask(['--yes', 'go'])).of('tool_result')[0].output).toContain('timed out');
});

test('Ctrl-C while the model loads ends with status 130', async () => {
  const { start, ollama } = await commandLine([() => undefined]);
  const { child, ended } = start(['ask', '--json', 'go']);
  await expect.poll(() => ollama.requests).toHaveLength(1);
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ status: 130, stdout: '{"type":"done","reason":"interrupted"}\n' });
});

test.each([
  [['ask'], /no question/],
  [['ask', '--mode', 'wild', 'go'], /confirm, auto, plan/],
  [['ask', '--tools', 'read_fiel', 'go'], /Did you mean read_file/],
  [['aks', 'go'], /Did you mean ask/],
  [['drive'], /--target/],
])('%o is wrong usage', async (args, message) => {
  const { run } = await commandLine();
  expect(await run(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});

describe('a fault gives one plain message and status 1', () => {
  const begun = chatLine({ content: 'Half an ans' });
  test.each([
    ['the server is down', [], { env: { OLLAMA_HOST: '127.0.0.1:1' } }, /ollama serve/],
    ['the model is missing', [], { env: { PANEMATE_MODEL: 'absent:7b' } }, /ollama pull absent:7b/],
    ['an HTTP error', [(_, response) => sendJson(response, 500, { error: 'out of memory' })], {}, /out of memory/],
    ['an error line', [(_, response) => void response.end(`${begun}{"error":"runner died"}\n`)], {}, /runner died/],
    ['no done line', [(_, response) => void response.end(begun)], {}, /cut|before/],
    [
      'the length limit',
      [(_, response) => void response.end(begun + chatLine({}, { done: true, done_reason: 'length' }))],
      {},
      /cut off/,
    ],
    ['a wrong setting', [], { files: { '.config/panemate/config.toml': 'modle = "x"' } }, /config\.toml.*modle.*model/],
  ])('%s', async (_, replies, options, message) => {
    const { ask } = await commandLine(replies, options);
    const { status, stderr, events, of } = await ask(['go']);
    expect([status, events.at(-1)]).toEqual([1, { type: 'done', reason: 'error' }]);
    expect(of('error')).toEqual([{ type: 'error', message: expect.stringMatching(message) }]);
    expect(stderr).not.toMatch(/\n\s+at /);
  });
});

describe('saved conversations', () => {
  test('--continue and --resume go on where it stood', async () => {
    const { ask, ollama, home } = await commandLine([
      proposes('echo x >> log'),
      says('First.'),
      says('Other.'),
      says('A.'),
      says('B.'),
    ]);
    await ask(['--yes', 'one']);
    const { conversation } = JSON.parse(
      readFileSync(join(home, '.local/state/panemate/audit.jsonl'), 'utf8').split('\n')[0],
    );
    await ask(['two']);
    await ask(['--continue', 'three']);
    await ask(['--resume', conversation, 'four']);
    expect(ollama.requests[3].messages.map(({ content }) => content)).toContain('Other.');
    expect(ollama.requests[4].messages.slice(0, -2)).toEqual(ollama.requests[1].messages);
    expect(readFileSync(join(home, 'log'), 'utf8')).toBe('x\n');
  });

  test('after kill -9 in a call, it opens and nothing runs again', async () => {
    const { start, ask, ollama, home } = await commandLine([
      proposes('echo x >> log; while [ -e log ]; do sleep 0.05; done'),
      says('Back.'),
    ]);
    const { child, ended } = start(['ask', '--yes', 'one']);
    await expect.poll(() => existsSync(join(home, 'log'))).toBe(true);
    child.kill('SIGKILL');
    await ended;
    expect((await ask(['--continue', 'two'])).of('notice')).toEqual([]);
    expect(ollama.requests[1].messages.at(-3)).toMatchObject({
      role: 'tool',
      content: expect.stringContaining('stopped before'),
    });
    expect(readFileSync(join(home, 'log'), 'utf8')).toBe('x\n');
  });

  test('a state folder that cannot be written gives one notice, and the answer', async () => {
    const { ask } = await commandLine([proposes('true'), says('Fine.')], {
      files: { '.local/state': 'a file in the way' },
    });
    const { status, of } = await ask(['--yes', 'go']);
    expect([status, of('notice').length, of('text')[0].text]).toEqual([0, 1, 'Fine.']);
  });
});

test('--dry-run reports its calls without --json too', async () => {
  const { run } = await commandLine([[...says('Looking.'), ...proposes('ls -l')]]);
  const { stdout, stderr } = await run(['ask', '--dry-run', 'go']);
  expect(stdout).toBe('Looking.\n');
  expect(stderr).toContain('Would call run_command {"command":"ls -l"}');
});

test("an activated environment holds for the run's later commands, and for their pre-flight", async () => {
  const files = { 'venv/activate': 'export PATH="$HOME/venv:$PATH"', 'venv/only-here': '#!/bin/sh\necho found' };
  const script = [proposes('chmod +x venv/only-here && . venv/activate'), proposes('only-here'), says('Done.')];
  const { ask } = await commandLine(script, { files });
  expect((await ask(['--yes', 'go'])).of('tool_result')).toMatchObject([
    { status: 'ok' },
    { status: 'ok', output: expect.stringMatching(/^found$/m) },
  ]);
});
