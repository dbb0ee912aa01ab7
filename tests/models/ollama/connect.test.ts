import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { connect as connectSocket } from 'node:net';
import { join } from 'node:path';
import { Ollama } from 'ollama';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { settingsSchema } from '../../../src/config/settings-schema.js';
import { parseOllamaHost } from '../../../src/models/ollama/address.js';
import { describeModel } from '../../../src/models/ollama/catalog.js';
import { connectOllama } from '../../../src/models/ollama/connect.js';
import { thisHardware } from '../../../src/models/ollama/hardware.js';
import { OllamaServer } from '../../../src/models/ollama/server.js';
import { sizeWindow } from '../../../src/models/ollama/window.js';
import { testHome, writeFiles } from '../../support/home.js';
import { freePort, serve } from '../../support/loopback.js';
import { chatLine, proposes, says, scriptedOllama, sendJson } from '../../support/scripted-ollama.js';

const never = new AbortController().signal;
const parameters = { type: 'object', properties: { command: { type: 'string' } }, required: ['command'] };
const tools = [{ name: 'run_command', description: 'Runs a command.', parameters }];
const request = { system: 'Be brief.', messages: [{ role: 'user', content: 'hi' }], tools };

function connect(host, { ollama, environment = testHome().env, ...options } = {}) {
  return connectOllama(
    { settings: settingsSchema.parse({ ollama: { host, ...ollama } }), environment, ...options },
    never,
  );
}

async function chat(model, sent = request, signal = never) {
  const events = [];
  for await (const event of model.chat(sent, signal)) events.push(event);
  return events;
}

async function bodySentTo(model, options) {
  const ollama = await scriptedOllama([says('ok')], { models: [model] });
  await chat(await connect(ollama.url, options));
  return ollama.requests[0];
}

describe('a chat', () => {
  test.each(['0.9.6', '0.12.5'])('with Ollama %s is refused, whether or not the model is there', async (version) => {
    const { url } = await scriptedOllama([], { version });
    for (const model of [undefined, 'absent']) {
      await expect(connect(url, { model })).rejects.toThrow(`${version} is too old`);
    }
  });

  test.each(['0.12.6-rc0', '0.12.10', '0.0.0', null])('with Ollama %s goes ahead', async (version) => {
    const model = await connect((await scriptedOllama([says('a')], { version })).url);
    expect(await chat(model)).toContainEqual({ type: 'text', text: 'a' });
  });

  test("with a broken line fails, where the ollama package's reader would lose its text", async () => {
    const lines = [chatLine({ content: 'Do ' }), '{"message":{"content":"not \n', chatLine({ content: 'run it.' })];
    const broken = (_body, response) => void response.end(lines.join('') + chatLine({}, { done: true }));
    const { url } = await scriptedOllama([broken, broken]);
    await expect(chat(await connect(url))).rejects.toMatchObject({ kind: 'reply_cut' });

    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const parts = await new Ollama({ host: url }).chat({ ...request, model: 'scripted:1b', stream: true });
    let text = '';
    for await (const { message } of parts) text += message.content ?? '';
    expect(text).toBe('Do run it.');
  });

  test('sends history, tools and one explicit window, and forbids truncation', async () => {
    const ollama = await scriptedOllama([proposes('pwd')]);
    const model = await connect(ollama.url, { sampling: { temperature: 0, seed: 7 } });
    const messages = [
      ...request.messages,
      { role: 'assistant', content: '', calls: [{ id: 'c1', name: 'run_command', args: { command: 'ls' } }] },
      { role: 'tool', callId: 'c1', name: 'run_command', content: 'a.txt' },
    ];
    const events = await chat(model, { ...request, messages });
    expect(events.at(-1)).toMatchObject({ type: 'end', calls: [{ name: 'run_command', args: { command: 'pwd' } }] });
    expect(model.destination).toBeUndefined();
    expect(ollama.requests[0]).toMatchObject({
      model: 'scripted:1b',
      stream: true,
      truncate: false,
      options: { num_ctx: model.contextWindow, num_predict: model.contextWindow / 4, temperature: 0, seed: 7 },
      tools: [{ type: 'function', function: tools[0] }],
      messages: [
        { role: 'system', content: 'Be brief.' },
        { role: 'user', content: 'hi' },
        { role: 'assistant', tool_calls: [{ function: { name: 'run_command', arguments: { command: 'ls' } } }] },
        { role: 'tool', tool_name: 'run_command', content: 'a.txt' },
      ],
    });
  });

  test.each(['0.0.0.0', '[::]', 'localhost', ''])('reaches this machine as %j', async (host) => {
    const ollama = await scriptedOllama();
    expect((await connect(`${host}:${new URL(ollama.url).port}`)).name).toBe('scripted:1b');
  });

  test('tells loading from reading, with the chat already sent', async () => {
    const held = {};
    let isListed = false;
    const { url } = await serve(async (incoming, response) => {
      if (incoming.url === '/api/ps')
        return sendJson(response, 200, { models: isListed ? [{ name: 'm:latest' }] : [] });
      if (incoming.url !== '/api/chat') return sendJson(response, 200, {});
      const { messages } = JSON.parse((await once(incoming, 'data'))[0]);
      held[messages.length > 0 ? 'chat' : 'load'] = response;
    });
    const events = (await connect(url, { model: 'm' })).chat(request, never);
    expect((await events.next()).value).toEqual({ type: 'phase', phase: 'loading' });
    await expect.poll(() => held.chat).toBeDefined();
    const next = events.next();
    isListed = true;
    await expect.poll(() => held.load).toBeDefined();
    held.load.end(chatLine({}, { done: true, done_reason: 'load' }));
    expect((await next).value).toEqual({ type: 'phase', phase: 'reading' });
    held.chat.end(chatLine({ content: 'ok' }, { done: true }));
    expect((await events.next()).value).toEqual({ type: 'text', text: 'ok' });
  });

  test.each([
    ['during a load', () => {}],
    ['in mid-reply', (response) => response.write(chatLine({ content: 'Well ' }))],
  ])('an abort %s throws its reason and hangs up', async (_, begin) => {
    const stop = new AbortController();
    let closed: Promise<unknown>;
    const reply = (_body, response) => {
      closed = once(response, 'close');
      if (!begin(response)) stop.abort('Esc');
    };
    const model = await connect((await scriptedOllama([reply], { loaded: false })).url);
    const reading = async () => {
      for await (const { type } of model.chat(request, stop.signal)) if (type === 'text') stop.abort('Esc');
    };
    await expect(reading()).rejects.toBe('Esc');
    await closed;
  });

  test('a model without tool support calls through text, unless recovery is off', async () => {
    const models = [{ name: 'plain:1b', capabilities: ['completion'] }];
    const written = says('<tool_call>[{"name": "run_command", "arguments": {"command": "ls"}}]</tool_call>');
    const ollama = await scriptedOllama([written, says('ok')], { models });
    expect((await chat(await connect(ollama.url))).at(-1).calls).toEqual([
      { name: 'run_command', args: { command: 'ls' } },
    ]);
    await chat(await connect(ollama.url, { recover: false }));
    const [asText, raw] = ollama.requests;
    expect([asText.tools, asText.messages[0].content]).toEqual([undefined, expect.stringContaining('run_command')]);
    expect([raw.tools.length, raw.messages[0].content]).toEqual([1, 'Be brief.']);
  });
});

describe('thinking', () => {
  const thinker = { name: 'qwen3:8b', family: 'qwen3', capabilities: ['completion', 'tools', 'thinking'] };

  test.each([
    ['is off on a CPU', thinker, undefined, false, 0.7],
    ['is on on a GPU', { ...thinker, listing: { size_vram: 1e9 } }, undefined, true, 0.6],
    ['follows the setting', thinker, true, true, 0.6],
    ['is a level for gpt-oss', { ...thinker, family: 'gptoss' }, undefined, 'low', 1],
    [
      'stays on where the server says that it must',
      { ...thinker, show: { thinking: { values: [true] } } },
      false,
      true,
      0.6,
    ],
    [
      'stays on where the template opens it',
      { ...thinker, show: { template: 'assistant\n<think>\n{{ end }}' } },
      undefined,
      true,
      0.6,
    ],
    ['stays on for a tag that is known for it', { ...thinker, name: 'qwen3:4b' }, undefined, true, 0.6],
    [
      'is off for an older build of that tag',
      { ...thinker, name: 'qwen3:4b', show: { template: '/no_think' } },
      undefined,
      false,
      0.7,
    ],
    ['is never asked of a model that cannot', { name: 'plain:1b' }, true, undefined, 0.2],
  ])('%s', async (_, model, setting, think, temperature) => {
    const body = await bodySentTo(model, { ollama: { think: setting } });
    expect([body.think, body.options.temperature]).toEqual([think, temperature]);
  });
});

describe('the choice of model', () => {
  const embedder = { name: 'vectors:1b', size: 3e9, capabilities: ['embedding'] };
  const clouds = [{ name: 'big:120b-cloud' }, { name: 'alias:1b', show: { remote_host: 'https://ollama.com:443' } }];

  test('passes over embedding and cloud models, and prefers tool support to size', async () => {
    const plain = { name: 'plain:3b', size: 2e9, capabilities: ['completion'] };
    const ollama = await scriptedOllama([], { models: [embedder, ...clouds, plain, { name: 'able:1b', size: 5e8 }] });
    expect((await connect(ollama.url)).name).toBe('able:1b');
  });

  test('without a local chat model says how to get one', async () => {
    const ollama = await scriptedOllama([], { models: [embedder, ...clouds] });
    await expect(connect(ollama.url)).rejects.toThrow(/no local chat model.*ollama pull/);
    await expect(connect(ollama.url, { model: embedder.name })).rejects.toThrow('cannot chat');
  });

  test.each(clouds)('$name, when named, has a destination', async ({ name }) => {
    const ollama = await scriptedOllama([], { models: clouds });
    expect((await connect(ollama.url, { model: name })).destination).toBe('ollama.com');
  });
});

test.each([
  ['its tag', { name: 'qwen3:4b' }],
  ['the server', { name: 'mine:4b', show: { thinking: { values: [true] } } }],
])('a model that %s shows to always think is not chosen over one that does not', async (_, thinker) => {
  const capabilities = ['completion', 'tools', 'thinking'];
  const models = [
    { ...thinker, family: 'qwen3', capabilities },
    { name: 'qwen3:4b-instruct', family: 'qwen3' },
  ];
  expect((await connect((await scriptedOllama([], { models })).url)).name).toBe('qwen3:4b-instruct');
});

describe('the window', () => {
  test.each([[null], [[]]])(
    'of a model whose heads are shown as %j is sized anew, by its layers that keep any',
    async (list) => {
      const figures = {
        block_count: 32,
        full_attention_interval: 4,
        'attention.head_count': 16,
        'attention.key_length': 256,
        'attention.head_count_kv': list,
      };
      const model_info = Object.fromEntries(Object.entries(figures).map(([key, value]) => [`qwen35.${key}`, value]));
      const { url } = await scriptedOllama([], { models: [{ name: 'q:4b', family: 'qwen35', show: { model_info } }] });
      const saved = JSON.stringify({ version: 1, windows: { [`${url} q:4b`]: 4000 } });
      const { env: environment } = testHome({ '.local/state/panemate/windows.json': saved });
      const facts = await describeModel(new OllamaServer(parseOllamaHost(url)), 'q:4b', never);
      expect(facts.cacheBytesPerToken).toBe(64 * 1024);
      expect((await connect(url, { environment })).contextWindow).toBe(sizeWindow(facts, thisHardware().memoryBytes));
    },
  );

  test('is saved privately and used again, and the setting overrides it up to the limit', async () => {
    const { url } = await scriptedOllama();
    const { home, env: environment } = testHome();
    const file = '.local/state/panemate/windows.json';
    const windowWith = async (ollama) => (await connect(url, { environment, ollama })).contextWindow;
    const key = `${url} scripted:1b`;
    const sized = await windowWith();
    expect(JSON.parse(readFileSync(join(home, file), 'utf8'))).toEqual({ version: 1, windows: { [key]: sized } });
    expect(statSync(join(home, file)).mode & 0o777).toBe(0o600);
    writeFiles(home, { [file]: JSON.stringify({ version: 1, windows: { [key]: 5000 } }) });
    expect(await windowWith()).toBe(5000);
    expect(await windowWith({ num_ctx: 2048 })).toBe(2048);
    expect(await windowWith({ num_ctx: 99_999 })).toBe(8192);
    writeFiles(home, { [file]: '{"version": 1, "wind' });
    expect(await windowWith()).toBe(sized);
    writeFiles(home, { [file]: '{"version": 2}' });
    expect([await windowWith(), readFileSync(join(home, file), 'utf8')]).toEqual([sized, '{"version": 2}']);
  });
});

describe('faults', () => {
  const failureOf = (promise) =>
    promise.then(
      () => expect.unreachable(),
      ({ kind, message }) => `${kind}: ${message}`,
    );

  test('a server that is down', async () => {
    expect(await failureOf(connect(`:${await freePort()}`))).toMatch(/^unreachable: .*not running.*`ollama serve`/);
  });

  test('an address that never completes a connection', async () => {
    const listen = `const s = net.createServer().listen({ host: '127.0.0.1', port: 0, backlog: 1 }, () => {
      fs.writeSync(1, String(s.address().port)); process.kill(process.pid, 'SIGSTOP'); })`;
    const child = spawn(process.execPath, ['-e', listen]);
    const port = Number((await once(child.stdout, 'data'))[0]);
    // Once its queue is full, the kernel drops further attempts, as a firewall would.
    const queued = Array.from({ length: 8 }, () => connectSocket(port, '127.0.0.1').on('error', () => {}));
    onTestFinished(() => {
      child.kill('SIGKILL');
      for (const socket of queued) socket.destroy();
    });
    expect(await failureOf(connect(`:${port}`))).toMatch(/^unreachable: .*`ollama serve`/);
  });

  test('a server that drips its answer meets a deadline', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => vi.useRealTimers());
    const { url } = await serve((_request, response) => response.write(' ', () => vi.advanceTimersByTime(20_000)));
    expect(await failureOf(connect(url))).toMatch(/^unreachable: .*does not answer/);
  });

  test('a missing model', async () => {
    const failure = await failureOf(connect((await scriptedOllama()).url, { model: 'nope:7b' }));
    expect(failure).toMatch(/^model_missing: .*`ollama pull nope:7b`/);
  });

  test.each([
    ['a web page', (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Hello</h1>')],
    ['a 404', (response) => response.writeHead(404).end('Not found')],
    ['other JSON', (response) => sendJson(response, 200, { data: [] })],
    ['another protocol', (response) => response.socket.end('SSH-2.0-OpenSSH\r\n')],
  ])('%s in place of Ollama', async (_, answer) => {
    const { url } = await serve((_request, response) => answer(response));
    expect(await failureOf(connect(url))).toMatch(/^failed: .*is not Ollama.*OLLAMA_HOST/);
  });

  const errorOf = (status, error) => (response) => sendJson(response, status, { error });
  test.each([
    [errorOf(400, 'the input length exceeds the context length'), /^context_overflow/],
    [errorOf(400, 'request (9000 tokens) exceeds the available context size (4096 tokens)'), /^context_overflow/],
    [errorOf(500, "error parsing tool call: raw='{'"), /^call_unreadable/],
    [errorOf(500, 'model requires more system memory'), /^failed: .*HTTP 500.*smaller model/],
    [errorOf(500, 'bad\n\x1b[2Jnews'), /^failed: .*bad \^\[\[2Jnews/],
    [errorOf(404, "model 'scripted:1b' not found"), /^model_missing: .*ollama pull scripted:1b/],
    [(response) => response.writeHead(502).end('<html>'), /^failed: .*HTTP 502/],
    [(response) => response.socket.resetAndDestroy(), /^unreachable: .*`ollama serve`/],
    [(response) => response.write(chatLine({ content: 'So' }), () => response.destroy()), /^reply_cut: .*ollama serve/],
  ])('a chat that fails (%#)', async (answer, expected) => {
    const ollama = await scriptedOllama([(_body, response) => void answer(response)]);
    expect(await failureOf(chat(await connect(ollama.url, { retries: false })))).toMatch(expected);
  });
});
