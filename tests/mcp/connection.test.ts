import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { StdoutReader } from '../../src/mcp/stdout-reader.js';
import { converseExtended } from '../support/extensions.js';
import { serve } from '../support/loopback.js';
import { sendJson } from '../support/scripted-ollama.js';
import { CONFIG, declaring, statelessAnswer, statelessOnStdio, USER_FILE } from './servers.js';

const withServer = (s, { env } = {}) =>
  converseExtended({ env, files: { [USER_FILE]: declaring({ s }), [CONFIG]: 'mcp.allow = ["s__echo"]' } });

async function statelessOverHttp() {
  const { url } = await serve(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const answer = statelessAnswer(await json(request));
    sendJson(response, answer.error ? 400 : 200, answer);
  });
  return { url };
}

test.each([
  ['over HTTP', statelessOverHttp],
  ['on stdio, behind a log with no newline', () => statelessOnStdio('Working {"step":1}... ANSWER\r\n')],
])('a server with only the stateless revision is used %s, and its $ref is followed', async (_, start) => {
  const { slash, call } = await withServer(await start());
  await slash('/mcp enable s__echo');
  expect(await call('s__echo', { n: '7' })).toMatchObject({ status: 'ok', output: '{"n":7}' });
});

test('a server that refuses both revisions is quoted', async () => {
  const { url } = await serve(async (request, response) => {
    const { id } = await json(request);
    sendJson(response, 200, { jsonrpc: '2.0', id, error: { code: -32603, message: 'no database' } });
  });
  await expect((await withServer({ url })).slash('/mcp s')).rejects.toThrow(/refused: .*no database/);
});

test('an answer that cannot be read is named as the cause', async () => {
  const s = { command: 'sh', args: ['-c', `read request; echo '{"jsonrpc":"2.0",oops}'`] };
  const { slash } = await withServer(s);
  await expect(slash('/mcp s')).rejects.toThrow(/cannot be read.*stderr.*oops/);
});

test('any chunking of stdout gives the same messages and log', () => {
  const message = { jsonrpc: '2.0', id: 1, result: { text: 'Grüße', inner: { jsonrpc: '2.0', id: 2, result: {} } } };
  const bytes = Buffer.from(
    `Got {"jsonrpc":"2.0","id":1,"method":"ping"}\nReady\n{ 50% ${JSON.stringify(message)}\n${JSON.stringify(message)}\n`,
  );
  for (let size = 1; size < 40; size++) {
    const log = [];
    const reader = new StdoutReader((text) => log.push(text));
    for (let at = 0; at < bytes.length; at += size) reader.append(bytes.subarray(at, at + size));
    expect([reader.readMessage(), reader.readMessage(), reader.readMessage()]).toEqual([message, message, null]);
    expect([log.join(''), reader.isGarbled]).toEqual(['Got Ready\n{ 50% ', false]);
  }
});

test.each([
  [401, {}, /HTTP 401.*sign-in.*"headers"/],
  [401, { type: 'sse' }, /HTTP 401.*sign-in/],
  [401, { headers: { Authorization: 'Bearer hush' } }, /^(?!.*hush).*HTTP 401.*refused the token/],
  [403, {}, /HTTP 403.*what the token/],
  [405, {}, /HTTP 405.*needs `"type": "sse"`/],
  [503, {}, /HTTP 503.*Check that it runs/],
])('HTTP %i for %j is told with its cure', async (status, entry, message) => {
  const { url } = await serve(({ headers }, response) => {
    const challenge = `Bearer error="${status === 403 ? 'insufficient_scope' : 'invalid_token'}"`;
    response.writeHead(status, { 'www-authenticate': challenge }).end(`Not ${headers.authorization}`);
  });
  await expect((await withServer({ url, ...entry })).slash('/mcp s')).rejects.toThrow(message);
});

test('a program gets an empty variable, and a proxy that has no login, less loopback', async () => {
  const report = 'echo "[$A] [$B] [$https_proxy] [$HTTP_PROXY] [$NO_PROXY]" >&2';
  const s = { command: 'sh', args: ['-c', report], env: { A: `\${EMPTY}`, B: `\${EMPTY:-b}` } };
  const env = { EMPTY: '', HTTPS_PROXY: 'proxy.test:1', HTTP_PROXY: 'me:hush@proxy.test:1', no_proxy: 'a.test' };
  const { slash } = await withServer(s, { env });
  await expect(slash('/mcp s')).rejects.toThrow('[] [b] [proxy.test:1] [] [a.test,localhost,127.0.0.1,::1]');
});
