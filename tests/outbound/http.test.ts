// Every connection here goes to loopback: other names and addresses are only told to a scripted proxy.
import dns from 'node:dns/promises';
import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { settingsSchema } from '../../src/config/settings-schema.js';
import { connectModel } from '../../src/models/connect.js';
import { goesDirectly } from '../../src/models/ollama/address.js';
import { proxiedFetch, request } from '../../src/outbound/http.js';
import { proxyFor } from '../../src/outbound/proxy.js';
import { readPage } from '../../src/web/read-page.js';
import { chat, surroundingsOf } from '../models/providers.js';
import { freePort, serve, serveProxy } from '../support/loopback.js';

const never = new AbortController().signal;
const tellsHost = () => serve(({ headers }, response) => response.end(headers.host));

function useProxy({ host }) {
  vi.stubEnv('http_proxy', host);
  vi.stubEnv('https_proxy', host);
  vi.stubEnv('no_proxy', 'other.test');
}

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test.each([
  ['https://cdn.hub.example', '', 'proxy.example:3128'],
  ['https://cdn.hub.example', 'other.example,ub.example', 'proxy.example:3128'],
  ['https://cdn.hub.example', 'a.example, .hub.example', undefined],
  ['https://cdn.hub.example', '*', undefined],
  ['http://cdn.hub.example', '', undefined],
  ['https://localhost:8080', '', undefined],
  ['https://127.0.0.2', '', undefined],
  ['https://[::1]', '', undefined],
  ['https://0.0.0.0:8080', '', undefined],
  ['https://app.localhost', '', undefined],
  ['https://cdn.hub.example', 'hub.example:443', undefined],
  ['https://cdn.hub.example', 'hub.example:8443,10.0.0.0/8,,', 'proxy.example:3128'],
  ['https://192.0.2.7', '10.0.0.0/8, 192.0.2.0/24', undefined],
  ['https://192.0.2.7', '192.0.2.8/29,192.0.2.0/99,::/0', 'proxy.example:3128'],
  ['https://[2001:db8::1]', '2001:db8::/32', undefined],
])('for %s with NO_PROXY=%j the proxy is %s', (url, NO_PROXY, host) => {
  expect(proxyFor(new URL(url), { https_proxy: 'proxy.example:3128', NO_PROXY })?.host).toBe(host);
});

test('a proxy variable that is no address is named, and not quoted', () => {
  const find = () => proxyFor(new URL('https://a.example'), { HTTPS_PROXY: 'http://me:hush@' });
  expect(find).toThrow(/^HTTPS_PROXY is not an address(?!.*hush)/);
});

test("the SDKs' fetch uses the proxy, but not for loopback", async () => {
  const server = await tellsHost();
  const proxy = await serveProxy(server);
  useProxy(proxy);
  expect(await (await proxiedFetch('http://models.test/v1')).text()).toBe('models.test');
  expect(await (await proxiedFetch(server.url)).text()).toBe(new URL(server.url).host);
  expect(proxy.asked).toEqual([{ target: 'models.test:80' }]);
});

test.each([
  ['http://127.0.0.1:11434', true],
  ['http://192.168.1.20:11434', true],
  ['http://gpubox:11434', true],
  ['http://host.docker.internal:11434', true],
  ['http://other.test:11434', true],
  ['http://gpu.example:11434', false],
  ['http://192.0.2.1:11434', false],
])('an Ollama at %s passes the proxy by: %s', (url, expected) => {
  useProxy({ host: 'proxy.example:3128' });
  expect(goesDirectly(new URL(url))).toBe(expected);
});

test.each([
  [407, /proxy answered HTTP 407, and wants a login/],
  [403, /proxy answered HTTP 403.*NO_PROXY/],
])("a provider behind a proxy that answers %i gives the proxy's reason", async (status, message) => {
  const { server, port } = await serve(() => {});
  server.on('connect', (_, socket) => socket.on('error', () => {}).end(`HTTP/1.1 ${status} No\r\n\r\n`));
  useProxy({ host: `127.0.0.1:${port}` });
  const settings = { providers: { team: { url: 'https://models.test/v1', model: 'm' } } };
  const model = await connectModel({ provider: 'team' }, surroundingsOf({ settings }), never);
  expect((await chat(model)).error.message).toMatch(message);
});

test('an abort ends the wait for a proxy that does not answer', async () => {
  const { server, port } = await serve(() => {});
  const stop = new AbortController();
  const environment = { HTTP_PROXY: `127.0.0.1:${port}` };
  const failure = request(new URL('http://hub.test'), { environment, signal: stop.signal }).catch((error) => error);
  const [, socket] = await once(server, 'connect');
  stop.abort(new Error('Esc'));
  expect((await failure).message).toBe('Esc');
  await once(socket.resume(), 'end');
  socket.destroy();
});

test.each([{}, { 'content-length': 4e6 }])('a slow reader gets all from a server that closes (%j)', async (headers) => {
  const { url } = await serve((_request, response) =>
    response.writeHead(200, { connection: 'close', ...headers }).end(Buffer.alloc(4e6)),
  );
  let size = 0;
  for await (const part of (await request(new URL(url), { signal: never })).body) {
    size += part.length;
    for (let turn = 0; turn < 5; turn++) await nextTurn();
  }
  expect(size).toBe(4e6);
});

describe('a web page', () => {
  const read = (url, web = {}) =>
    readPage(new URL(url), { settings: settingsSchema.parse({ web }).web, signal: never });
  const resolveTo = (...addresses) =>
    vi.spyOn(dns, 'lookup').mockResolvedValue(addresses.map((address) => ({ address, family: 4 })));

  test('is refused at a private address, and the proxy is not asked', async () => {
    const proxy = await serveProxy(await tellsHost());
    useProxy(proxy);
    resolveTo('127.0.0.1');
    await expect(read('http://wiki.test/')).rejects.toThrow('loopback address');
    await expect(read('https://wiki.test/')).rejects.toThrow('loopback address');
    expect(proxy.asked).toEqual([]);
  });

  test('is asked of the proxy by the address that was checked', async () => {
    const proxy = await serveProxy(await tellsHost());
    useProxy(proxy);
    resolveTo('192.0.2.1');
    expect((await read('http://wiki.test/', { allow_hosts: ['wiki.test'] })).text).toBe('wiki.test');
    expect(proxy.asked).toEqual([{ target: '192.0.2.1:80' }]);
  });

  test('that cannot be looked up is asked of the proxy by name, if https or the settings vouch for it', async () => {
    const proxy = await serveProxy(await tellsHost());
    useProxy(proxy);
    vi.spyOn(dns, 'lookup').mockRejectedValue(Object.assign(new Error('no name'), { code: 'EAI_AGAIN' }));
    await expect(read('http://wiki.test/')).rejects.toThrow(/cannot be looked up.*Try https/);
    await expect(read('https://wiki.internal/')).rejects.toThrow('cannot be looked up');
    expect(proxy.asked).toEqual([]);
    expect((await read('http://wiki.test/', { allow_hosts: ['wiki.test'] })).text).toBe('wiki.test');
    // What answers there has no certificate for that name.
    await expect(read('https://wiki.test/')).rejects.toThrow('The connection to wiki.test failed');
    expect(proxy.asked).toEqual([{ target: 'wiki.test:80' }, { target: 'wiki.test:443' }]);
  });

  test('is read at the address that was checked, with one look-up, and on loopback with no proxy', async () => {
    const { port } = await tellsHost();
    useProxy({ host: `127.0.0.1:${await freePort()}` });
    const lookup = resolveTo('127.0.0.1');
    expect((await read(`http://wiki.test:${port}/`, { allow_hosts: ['wiki.test'] })).text).toBe(`wiki.test:${port}`);
    expect(lookup).toHaveBeenCalledOnce();
  });

  test('meets the time limit while its name is looked up', async () => {
    vi.spyOn(dns, 'lookup').mockReturnValue(new Promise(() => {}));
    await expect(read('http://wiki.test/', { timeout: 0.05 })).rejects.toThrow('took more than');
  });

  test('behind a proxy that is down names the proxy', async () => {
    useProxy({ host: `127.0.0.1:${await freePort()}` });
    resolveTo('192.0.2.1');
    await expect(read('http://wiki.test/', { allow_hosts: ['wiki.test'] })).rejects.toThrow(/proxy 127.*NO_PROXY/);
  });
});
