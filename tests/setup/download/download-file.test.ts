import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { downloadFile } from '../../../src/setup/download/download-file.js';
import { writeFiles } from '../../support/home.js';
import { serve, serveProxy } from '../../support/loopback.js';
import { setupContext } from '../../support/setup.js';

const CONTENT = '0123456789'.repeat(10);
const hex = createHash('sha256').update(CONTENT).digest('hex');
const CACHE = '.cache/panemate/downloads';
const fileAt = (url) => ({ url: `${url}/w`, name: 'weights', size: 100, checksum: { kind: 'sha256', hex } });
const contentOf = async (url, context) => readFileSync((await downloadFile(fileAt(url), context)).path, 'utf8');

async function serveRanges() {
  const ranges = [];
  const { url } = await serve(({ headers: { range } }, response) => {
    ranges.push(range);
    response.writeHead(range ? 206 : 200).end(CONTENT.slice(Number(/\d+/.exec(range) ?? 0)));
  });
  return { url, ranges };
}

test.each([
  ['part of the file', CONTENT.slice(0, 40), ['bytes=40-']],
  ['the whole file', CONTENT, []],
  ['a damaged part', 'x'.repeat(40), ['bytes=40-', undefined]],
  ['too many bytes', 'x'.repeat(200), [undefined]],
])('goes on from %s left by an earlier run', async (_, left, expected) => {
  const { url, ranges } = await serveRanges();
  const context = setupContext();
  writeFiles(context.home, { [`${CACHE}/${hex}`]: left });
  expect([await contentOf(url, context), ranges]).toEqual([CONTENT, expected]);
});

test('tries again after a broken connection, through a redirect, with a server that ignores ranges', async () => {
  let tries = 0;
  const { url } = await serve((request, response) => {
    if (request.url === '/w') return response.writeHead(302, { location: '/store' }).end();
    if (++tries > 1) return response.end(CONTENT);
    response.writeHead(200, { 'content-length': 100 }).write(CONTENT.slice(0, 30), () => response.destroy());
  });
  expect([await contentOf(url, setupContext()), tries]).toEqual([CONTENT, 2]);
});

test('deletes a file that fails its checksum', async () => {
  const { url } = await serve((_request, response) => response.end('y'.repeat(100)));
  const context = setupContext();
  await expect(contentOf(url, context)).rejects.toThrow('does not match its checksum');
  expect(readdirSync(join(context.home, CACHE))).toEqual([]);
});

test('gives up on a server that keeps failing', async () => {
  const { url } = await serve((_request, response) => response.writeHead(503).end());
  await expect(contentOf(url, setupContext())).rejects.toThrow(/HTTP 503.*resumes/);
});

test('goes through the proxy that the environment names', async () => {
  const proxy = await serveProxy(await serveRanges());
  const context = setupContext({ env: { HTTP_PROXY: `http://me:pass@${proxy.host}` } });
  expect(await contentOf('http://hub.test', context)).toBe(CONTENT);
  expect(proxy.asked).toEqual([{ target: 'hub.test:80', login: `Basic ${btoa('me:pass')}` }]);
});
