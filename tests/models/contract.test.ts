import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { connectModel, modelsOf } from '../../src/models/connect.js';
import { usableService } from '../../src/models/service.js';
import { freePort, serve } from '../support/loopback.js';
import { proposes, says } from '../support/scripted-ollama.js';
import { ending, fails, KEY, USAGE } from '../support/scripted-service.js';
import { afterCall, chat, connected, never, PROVIDERS, request, surroundingsOf, user } from './providers.js';

const NOW = { 'retry-after': '0' };
const ran = (command) => ({ name: 'run_command', args: { command } });

describe.each(PROVIDERS)('$name', ({ name, format, dialect, setUp }) => {
  const reply = async (replies, options) => {
    const { server, model } = await connected(name, replies, options);
    return { server, ...(await chat(model)) };
  };
  const modelAt = (url) => connectModel({ provider: name }, surroundingsOf(setUp(url)), never);

  test('connecting sends nothing, and only an entry of your own counts as local', async () => {
    const { server, model } = await connected(name, []);
    expect(server.hits).toEqual([]);
    expect(model.provider).toBe(name);
    expect(model.destination).toBe(name.startsWith('team-') ? undefined : new URL(server.url).host);
  });

  test('streams text and thinking, and reports usage', async () => {
    const { text, thinking, end, server } = await reply([
      [{ thinking: 'Hm.' }, ...says('Grüße, '), ...says('世界 🙂')],
    ]);
    expect({ text, thinking }).toEqual({ text: 'Grüße, 世界 🙂', thinking: 'Hm.' });
    expect(end).toMatchObject({ reason: 'stop', calls: [], problems: [], usage: USAGE });
    expect(JSON.stringify(server.requests[0])).toMatch(/(?=.*Be brief\.)(?=.*Runs a command\.)(?=.*"hi")/);
    expect(server.hits.map(({ url }) => url).join()).not.toContain(KEY);
  });

  test('passes on calls in order, and sends their results back', async () => {
    const awkward = 'grep "\\d+" a\\.txt';
    const { model, server } = await connected(name, [[...proposes('ls'), ...proposes(awkward)], says('Done.')]);
    const first = await chat(model);
    expect(first.end.calls).toEqual([ran('ls'), ran(awkward)]);
    expect(await chat(model, afterCall(first))).toMatchObject({ error: undefined, text: 'Done.' });
    expect(JSON.stringify(server.requests[1]).match(/notes\.txt/g)).toHaveLength(2);
  });

  test('recovers a call that was written as text', async () => {
    const { text, end } = await reply([
      [...says('<tool_call>{"name": "run_command", "argum'), ...says('ents": {"command": "ls"}}</tool_call>')],
    ]);
    expect({ text, calls: end.calls }).toEqual({ text: '', calls: [ran('ls')] });
  });

  test("takes another provider's untidy history, and loses none of it", async () => {
    const call = (id, command) => ({ id, ...ran(command) });
    const result = (callId, content) => ({ role: 'tool', callId, name: 'run_command', content });
    const messages = [
      result('gone', 'fact-1'),
      user('fact-2'),
      user('fact-3'),
      { role: 'assistant', content: ' ', calls: [] },
      {
        role: 'assistant',
        content: '',
        calls: [call('a:1', 'fact-4'), call('a:2', 'fact-5')],
        signature: '{"by":"x/y","kept":"alien"}',
      },
      result('a:2', 'fact-6'),
      result('a:1', ''),
      user('fact-7'),
      { role: 'assistant', content: 'fact-8', calls: [call('a:1', 'fact-9')], signature: 'alien' },
      user(''),
      { role: 'assistant', content: 'fact-10', calls: [] },
    ];
    const { model, server } = await connected(name, [says('Fine.')], { retries: false });
    expect(await chat(model, { ...request, messages })).toMatchObject({ error: undefined, text: 'Fine.' });
    const sent = JSON.stringify(server.requests[0]);
    expect(new Set(sent.match(/fact-\d+/g)).size).toBe(10);
    expect(sent).not.toContain('alien');
  });

  test('a call at the length limit is not released', async () => {
    const { end } = await reply([ending('length', proposes('rm -rf ./bui'))]);
    expect(end).toMatchObject({ reason: 'length', calls: [], problems: [{ kind: 'cut' }] });
  });

  test.each(['cut', 'reset'])('a stream that is %s is never whole, and is not sent again', async (how) => {
    const { error, end, server } = await reply([ending(how, [...says('Half. '), ...proposes('ls')])]);
    expect(error).toMatchObject({ kind: 'reply_cut' });
    expect(end).toBeUndefined();
    expect(server.requests).toHaveLength(1);
  });

  test.each(['before the headers', 'in the stream'])('stops %s, and hangs up', async (when) => {
    const stop = new AbortController();
    const reason = new Error('stopped');
    const scripted = when === 'in the stream' ? ending('hang', says('One moment. ')) : () => stop.abort(reason);
    const { model, server } = await connected(name, [scripted]);
    const onEvent = ({ type }) => type === 'text' && stop.abort(reason);
    expect((await chat(model, request, { signal: stop.signal, onEvent })).error).toBe(reason);
    await expect.poll(() => server.hits.some(({ isOpen }) => isOpen)).toBe(false);
  });

  test('retries 429 and 5xx with a countdown, three times at most', async () => {
    const busy = [fails(429, 'Slow down.', NOW), fails(500, 'Oops.', NOW), fails(503, 'Later.', NOW)];
    const passing = await reply([...busy, says('At last.')]);
    expect(passing.text).toBe('At last.');
    expect(passing.of('countdown')).toHaveLength(3);
    const lasting = await reply([...busy, fails(503, 'Still down.', NOW), says('Too late.')]);
    expect(lasting.error.message).toMatch(/HTTP 503: Still down.*Ask again later/);
    expect(lasting.server.requests).toHaveLength(4);
  });

  test('counts down to the Retry-After, and can be stopped meanwhile', async () => {
    const { model, server } = await connected(name, [fails(429, 'Slow down.', { 'retry-after': '50' })]);
    const stop = new AbortController();
    const before = Date.now();
    const { error, of } = await chat(model, request, {
      signal: stop.signal,
      onEvent: ({ type }) => type === 'countdown' && stop.abort(),
    });
    expect(of('countdown')[0].untilMs).toBeGreaterThanOrEqual(before + 50_000);
    expect(error).toBe(stop.signal.reason);
    expect(server.requests).toHaveLength(1);
  });

  test.each([
    ['a bad key', [], { key: 'another' }, 'failed', /refused the key.*panemate connect/],
    ['no quota', [dialect.noQuota()], {}, 'failed', /no quota left.*Add credit/],
    ['an unknown model', [], { models: ['other'] }, 'model_missing', /has no model.*panemate models/],
    ['a request that is too long', [dialect.overflow()], {}, 'context_overflow', /window/],
    ['a wait of an hour', [fails(429, 'No.', { 'retry-after': '3600' })], {}, 'failed', /60 minutes/],
    ['a 503 with retries off', [fails(503, 'No.', NOW)], { retries: false }, 'failed', /HTTP 503/],
    ['an error that quotes the key', [fails(400, `Bad \x1b[2J${KEY}`)], {}, 'failed', /Bad .*\[key\]/],
  ])('%s gets one message, after one request', async (_, replies, options, kind, message) => {
    const { error, server } = await reply(replies, options);
    expect(error).toMatchObject({ kind, message: expect.stringMatching(message) });
    expect(inspect(error)).not.toContain(KEY);
    expect(error.message).not.toContain('\x1b');
    expect(server.hits).toHaveLength(1);
  });

  test('no network names the address', async () => {
    const url = `http://127.0.0.1:${await freePort()}`;
    const { error } = await chat(await modelAt(url));
    expect(error).toMatchObject({
      kind: 'unreachable',
      message: expect.stringContaining(`${url}: the connection was refused`),
    });
  });

  test('a redirect is not followed, and a web page is no reply', async () => {
    const hits = [];
    const other = await serve((request, response) => {
      hits.push(request.url);
      response.writeHead(200, { 'content-type': 'text/html' }).end('<html>Sign in</html>');
    });
    const moved = await serve((_, response) => response.writeHead(307, { location: other.url }).end());
    expect((await chat(await modelAt(moved.url))).error.message).toMatch(/does not speak.*HTTP 307/);
    expect(hits).toEqual([]);
    expect((await chat(await modelAt(other.url))).error.message).toMatch(/does not speak/);
  });

  test('lists its chat models', async () => {
    const { surroundings } = await connected(name, [], { models: ['large', 'text-embedding-3', 'small'] });
    expect(await modelsOf(usableService(name, surroundings), never)).toEqual(['large', 'small']);
  });

  // Ollama's format has no word for either.
  if (format === 'ollama') return;

  test('a blocked reply says so, and releases no call', async () => {
    const { error, end } = await reply([ending('blocked', proposes('ls'))]);
    expect(error.message).toMatch(/blocked the reply.*other words/);
    expect(end).toBeUndefined();
  });

  test('an error event is retried before the first word, and not after it', async () => {
    const { model, server } = await connected(name, [ending('overloaded', says('So. ')), ending('overloaded')]);
    expect((await chat(model)).error.message).toMatch(/overloaded/);
    expect(server.requests).toHaveLength(1);
    const stop = new AbortController();
    const { of } = await chat(model, request, {
      signal: stop.signal,
      onEvent: ({ type }) => type === 'countdown' && stop.abort(),
    });
    expect(of('countdown')).toHaveLength(1);
  });
});
