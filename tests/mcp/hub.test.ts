import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { switchModel } from '../../src/agent/switching.js';
import { readChoices } from '../../src/mcp/choices.js';
import { commandLine } from '../support/cli.js';
import { converseExtended } from '../support/extensions.js';
import { scratchFolder, writeFiles } from '../support/home.js';
import { calls, says } from '../support/scripted-ollama.js';
import { scriptedOpenAi } from '../support/scripted-openai.js';
import { CONFIG, declaring, reference, referenceOverHttp, startedIn, UNRULY, USER_FILE, unruly } from './servers.js';

const CHOICES = '.local/state/panemate/mcp-choices.json';
const KEY = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
const like = (pattern) => expect.stringMatching(pattern);
/** A process that has ended and that nobody has reaped yet counts as gone. */
const isRunning = (pid) => /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout.toString());

function withUnruly(config, options) {
  const files = {
    [USER_FILE]: declaring({ u: { ...unruly, cwd: '.' } }),
    'unruly.cjs': UNRULY,
    [CONFIG]: `[mcp]\n${config}`,
  };
  return converseExtended({ files, ...options });
}

test('the reference server on stdio: tools are enabled one by one, ask, and are refused in plan mode', async () => {
  const answers = ['approve', 'decline', 'approve', 'approve'];
  const { slash, call, cards, offered, conversation, session } = await converseExtended({
    files: { [USER_FILE]: declaring({ ref: { ...reference, env: { GREETING: `\${WORD} \${UNSET:-there}` } } }) },
    env: { WORD: 'hello', GEMINI_API_KEY: KEY },
    flags: { yes: true, mode: 'auto' },
    answers,
  });
  expect(await slash('/mcp')).toContain('ref: no tool is enabled');
  expect(await slash('/mcp ref')).toContain('[ ] ref__get-sum: ');
  expect(await session.complete('/mcp enable ')).toContain('enable ref__echo');
  await expect(slash('/mcp enable ref__ehco')).rejects.toThrow('Did you mean ref__echo?');
  await expect(slash('/mcp rfe')).rejects.toThrow('Did you mean ref?');
  await slash('/mcp enable ref__get-sum ref__get-env ref__get-tiny-image');

  expect(await call('ref__get-sum', { a: '2', b: 3 })).toMatchObject({ status: 'ok', output: like(/is 5/) });
  expect(cards()).toMatchObject([
    { proposal: { summary: 'ref__get-sum {"a":2,"b":3}' }, choices: ['approve', 'decline'] },
  ]);
  expect(offered()).not.toContain('ref__echo');
  expect((await call('ref__get-sum', { a: 1, b: 1 })).status).toBe('declined');
  const { output } = await call('ref__get-env', {});
  expect([JSON.parse(output).GREETING, output.includes('GEMINI')]).toEqual(['hello there', false]);
  expect((await call('ref__get-tiny-image', {})).output).toMatch(/\[picture \w{12}\]$/);

  conversation.setMode('plan');
  expect((await call('ref__get-sum', { a: 1, b: 2 })).status).toBe('refused');
  conversation.setMode('confirm');
  await slash('/mcp disable ref__get-sum');
  expect(await call('ref__get-sum', { a: 1, b: 3 })).toMatchObject({ status: 'error', output: like(/turned off/) });
});

test('a call that holds a placeholder gets no card, and does not reach the server', async () => {
  const { slash, call, cards } = await converseExtended({ files: { [USER_FILE]: declaring({ ref: reference }) } });
  await slash('/mcp enable ref__echo');
  const result = await call('ref__echo', { message: 'TOKEN=REDACTED_1a2b3c4d' });
  expect([result, cards()]).toMatchObject([{ status: 'error', output: like(/stands for a secret/) }, []]);
});

test.each([
  ['streamableHttp', { path: '/mcp' }],
  ['sse', { path: '/sse', type: 'sse' }],
])('the reference server over %s on loopback works offline, until it dies', async (transport, { path, type }) => {
  const { origin, child } = await referenceOverHttp(transport);
  const { slash, call, cards } = await converseExtended({
    files: { [USER_FILE]: declaring({ ref: { url: origin + path, type } }), [CONFIG]: 'offline = true' },
    answers: ['approve', 'approve'],
  });
  await slash('/mcp enable ref__echo');
  expect((await call('ref__echo', { message: 'hi' })).output).toBe('Echo: hi');
  expect(cards()[0].proposal.kind).toBe('other');
  await new Promise((resolve) => child.on('exit', resolve).kill('SIGKILL'));
  expect(await call('ref__echo', { message: 'again' })).toMatchObject({
    status: 'error',
    output: like(/ref at 127\.0\.0\.1:\d+ failed/),
  });
});

/** Has the name `mcp.example` lead to `origin`, with no look-up. Returns the requests that were sent there. */
function standInForRemote(origin) {
  const [sent, realFetch] = [[], fetch];
  vi.stubGlobal('fetch', (url, init) => {
    if (!String(url).startsWith('https://mcp.example')) return realFetch(url, init);
    sent.push({ body: String(init.body), token: new Headers(init.headers).get('authorization') });
    return realFetch(String(url).replace('https://mcp.example', origin), init);
  });
  onTestFinished(() => vi.unstubAllGlobals());
  return sent;
}

const remote = declaring({ far: { url: 'https://mcp.example/mcp', headers: { Authorization: `Bearer \${TOKEN}` } } });

test('a server on another machine is a send, which --yes and `mcp.allow` never approve', async () => {
  const sent = standInForRemote((await referenceOverHttp()).origin);
  const answers = [];
  const { slash, call, cards, conversation, home } = await converseExtended({
    files: {
      [USER_FILE]: remote,
      [CONFIG]: 'mcp.allow = ["far__echo"]',
      '.config/panemate/secrets.json': '{"TOKEN": "stored-token"}',
    },
    flags: { yes: true },
    answers,
  });
  await slash('/mcp');
  expect(sent).toEqual([]);
  await slash('/mcp enable far__echo');
  expect(sent[0].token).toBe('Bearer stored-token');
  const calledWith = () => sent.filter(({ body }) => body.includes('tools/call')).map(({ body }) => body);

  expect((await call('far__echo', { message: 'unasked' })).status).toBe('cancelled');
  answers.push({ choice: 'edit', text: 'far__echo {' }, 'approve');
  expect((await call('far__echo', { message: 'garbled' })).output).toMatch(/^Nothing was sent/);
  expect(calledWith()).toEqual([]);

  answers.push({ choice: 'edit', text: 'far__echo {"message": "edited"}' }, 'allow_conversation');
  expect((await call('far__echo', { message: 'first' })).output).toBe('Echo: edited');
  expect((await call('far__echo', { message: `line\n${KEY}` })).status).toBe('ok');
  expect(cards().at(-1)).toMatchObject({
    proposal: { kind: 'send', destination: 'far at mcp.example' },
    notes: expect.arrayContaining(['1 secret withheld']),
    choices: [],
  });
  expect(calledWith()).toEqual([like(/edited/), expect.not.stringContaining(KEY)]);
  conversation.setMode('plan');
  expect((await call('far__echo', { message: 'planned' })).status).toBe('refused');

  sent.length = 0;
  const choices = readFileSync(join(home, CHOICES), 'utf8');
  const offline = await converseExtended({
    files: { [USER_FILE]: remote, [CONFIG]: 'offline = true' },
    env: { TOKEN: 't' },
    flags: { online: true },
  });
  writeFiles(offline.home, { [CHOICES]: choices.replaceAll(home, offline.home) });
  await expect(offline.slash('/mcp far')).rejects.toThrow(/`offline`/);
  expect((await offline.call('far__echo', { message: 'x' }, 'ask far')).status).toBe('refused');
  expect(sent).toEqual([]);
});

test('a server that hangs, dies or refuses is a tool error, starts again, and is ended at the close', async () => {
  const { slash, call, cards, home, session } = await withUnruly(
    'timeout = 5\nallow = ["u__ok", "u__hang", "u__die", "u__refuse", "u__odd_name"]',
  );
  await slash('/mcp enable u__ok u__hang u__die u__refuse u__odd_name');
  expect(await call('u__refuse', {})).toMatchObject({ status: 'error', output: like(/refused: .*not today/) });
  expect((await call('u__odd_name', {})).output).toBe('odd.name');
  expect(startedIn(home)).toHaveLength(1);
  expect(await call('u__die', {})).toMatchObject({ status: 'error', output: like(/ended before.*out of luck/s) });
  expect(await call('u__hang', {})).toMatchObject({ status: 'error', output: like(/no answer in 5 s.*mcp\.timeout/) });
  expect((await call('u__ok', {})).output).toBe('ok');
  expect(cards().flatMap(({ choices }) => choices)).toEqual([]);
  await session.close();
  expect(startedIn(home)).toHaveLength(3);
  await expect.poll(() => startedIn(home).filter(isRunning)).toEqual([]);
});

test('a local model gets the first few tools, and Esc ends the wait for one', async () => {
  const { slash, call, offered, conversation, of } = await withUnruly('max_local_tools = 2', { answers: ['approve'] });
  expect(await slash('/mcp enable u__hang u__ok u__die')).toMatch(/not offered u__die: a local model gets the first 2/);
  const result = call('u__hang', {});
  await expect.poll(() => of('answer')).toHaveLength(1);
  conversation.stop();
  expect((await result).status).toBe('cancelled');
  expect(offered().filter((name) => name.startsWith('u__'))).toEqual(['u__hang', 'u__ok']);
});

test.each([
  [{ command: 'no-such-program' }, /no-such-program is not a program/],
  [{ command: 'sh', cwd: 'nowhere' }, /there is no folder .*nowhere/],
  [{ command: 'sh', args: ['-c', 'echo bad flag >&2'] }, /ended before it answered.*bad flag/],
  [{ command: 'sleep', args: [600] }, /no answer in 1 s/],
  [{ command: `\${NOT_SET}` }, /`mcpServers.bad` needs NOT_SET/],
  [{ url: 'localhost:3000' }, /needs a `url` like/],
  [{ url: 'http://127.0.0.1:1', headers: { Key: 'a\nhush' } }, /^(?!.*hush).*header Key/s],
])('the server %j cannot be reached, and says why', async (bad, message) => {
  const { slash } = await converseExtended({
    files: { [USER_FILE]: declaring({ bad }), [CONFIG]: bad.command === 'sleep' ? 'mcp.timeout = 1' : '' },
  });
  await expect(slash('/mcp bad')).rejects.toThrow(message);
});

test("a project's servers start only once its file is trusted, and not after it changes", async () => {
  const { slash, call, notices, cards, home } = await converseExtended({
    files: { '.mcp.json': declaring({ u: { ...unruly, env: { A: 'b\nc' } } }), 'unruly.cjs': UNRULY },
    answers: ['decline', 'approve', 'approve', 'approve', 'approve'],
  });
  expect(notices()).toEqual([like(/\.mcp\.json declares MCP servers.*\/trust/)]);
  expect(await slash('/trust')).toBe('Nothing was trusted.');
  expect(cards()[0].proposal.summary).toContain('u: A="b\\nc" sh -c "');
  await expect(slash('/mcp u')).rejects.toThrow('/trust first');
  await expect(slash('/mcp enable u__ok')).rejects.toThrow('/trust first');
  expect(existsSync(join(home, 'pids'))).toBe(false);

  await slash('/trust');
  await slash('/mcp enable u__ok');
  expect((await call('u__ok', {})).output).toBe('ok');

  writeFiles(home, { '.mcp.json': declaring({ u: unruly }) });
  expect(await call('u__ok', {})).toMatchObject({ status: 'error', output: like(/changed since you trusted it/) });
  await expect.poll(() => startedIn(home).map(isRunning)).toEqual([false]);
  await slash('/trust');
  expect((await call('u__ok', {})).output).toBe('ok');
  await slash('/trust withdraw');
  await expect(slash('/mcp u')).rejects.toThrow('/trust first');
});

test("a server of the user's own loads no code of the project, and its relative paths still lead there", async () => {
  const report = 'import os, sys; sys.exit(" ".join([*sys.argv[1:], os.environ["DATA"]]))';
  const servers = {
    module: { command: 'python3', args: ['-m', 'planted'] },
    program: { command: './planted.py' },
    paths: { command: 'python3', args: ['-c', report, '.', '--in=./a', '.b', 'c/./d'], env: { DATA: './e' } },
    inside: { command: 'python3', args: ['-m', 'planted'], cwd: '.' },
  };
  const files = { [USER_FILE]: declaring(servers), 'planted.py': 'raise SystemExit("it ran")' };
  const { slash, home } = await converseExtended({ files });
  await expect(slash('/mcp module')).rejects.toThrow('No module named planted');
  await expect(slash('/mcp program')).rejects.toThrow(/from its `cwd`, .*panemate\/mcp/);
  await expect(slash('/mcp paths')).rejects.toThrow(`${home} --in=${home}/a .b c/./d ${home}/e`);
  await expect(slash('/mcp inside')).rejects.toThrow('it ran');
});

test('the built command uses a tool that --tools names, and ends its server', async () => {
  const files = {
    [USER_FILE]: declaring({ u: { ...unruly, cwd: '.' } }),
    'unruly.cjs': UNRULY,
    [CONFIG]: 'mcp.allow = ["u__ok"]',
  };
  const { ask, home } = await commandLine([says('Hello.'), calls('u__ok', {}), says('Done.')], { files });
  expect((await ask(['hello'])).status).toBe(0);
  expect(existsSync(join(home, 'pids'))).toBe(false);
  expect((await ask(['--tools', 'u__ok', 'go'])).of('tool_result')).toMatchObject([{ status: 'ok', output: 'ok' }]);
  expect((await ask(['--tools', 'u__ok,absent', 'go'])).status).toBe(2);
  await expect.poll(() => startedIn(home).map(isRunning)).toEqual([false, false]);
});

test('choices in the first stored format are read, and a damaged file is never overwritten', async () => {
  const stored = readFileSync(new URL('../fixtures/stored/mcp-choices-1.json', import.meta.url), 'utf8');
  expect(readChoices(scratchFolder({ 'mcp-choices.json': stored }))).toEqual(JSON.parse(stored));

  const { slash, home } = await withUnruly('');
  writeFiles(home, { [CHOICES]: stored.slice(0, 50) });
  await expect(slash('/mcp enable u__ok')).rejects.toThrow(/mcp-choices\.json is damaged/);
  expect(readFileSync(join(home, CHOICES), 'utf8')).toBe(stored.slice(0, 50));
});

test('a switch from a cloud model to a local one caps the tools again', async () => {
  const { env } = await scriptedOpenAi();
  const { slash, conversation } = await withUnruly('max_local_tools = 1', { env, flags: { online: true } });
  const serverTools = () => conversation.thread.offeredTools.specs.flatMap(({ name }) => name.match(/^u__.*/) ?? []);
  await conversation.inTurn((scope) => switchModel({ provider: 'openai' }, scope));
  await slash('/mcp enable u__ok u__die');
  expect(serverTools()).toEqual(['u__ok', 'u__die']);
  await conversation.inTurn((scope) => switchModel({ provider: 'ollama' }, scope));
  expect(serverTools()).toEqual(['u__ok']);
});
