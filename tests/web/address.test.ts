// The rule alone: nothing here opens a connection or looks up a name.
import { expect, test } from 'vitest';
import { checkHost, usableAddresses, webUrl } from '../../src/web/address.js';

const check = (text, allowed = [], base = undefined) => checkHost(webUrl(text, base), allowed);

test.each([
  ['http://127.0.0.1/', 'loopback'],
  ['http://0x7f.1/', 'loopback'],
  ['http://2130706433/', 'loopback'],
  ['http://017700000001/', 'loopback'],
  ['LOCALHOST:3000/a', 'loopback'],
  ['http://app.localhost./', 'loopback'],
  ['http://[::1]/', 'loopback'],
  ['http://[64:ff9b::7f00:1]/', 'loopback'],
  ['http://[::ffff:127.0.0.1]/', 'mapped'],
  ['http://10.1.2.3/', 'private'],
  ['http://172.31.0.1/', 'private'],
  ['192.168.0.1', 'private'],
  ['http://100.64.0.1/', 'private'],
  ['http://[fd12::1]/', 'private'],
  ['http://169.254.1.1/', 'link-local'],
  ['http://[fe80::1]/', 'link-local'],
  ['http://0.0.0.0/', 'reserved'],
  ['http://[::]/', 'reserved'],
  ['http://[::7f00:1]/', /reserved|mapped/],
  ['http://[2002:7f00:1::]/', 'reserved'],
  ['http://224.0.0.1/', 'reserved'],
])('%s is %s', (text, kind) => {
  expect(() => check(text)).toThrow(kind);
});

test.each([
  ['example.com/a b#part', 'https://example.com/a%20b'],
  [' HTTP://Example.com:80 ', 'http://example.com/'],
  ['http://172.32.0.1/', 'http://172.32.0.1/'],
  ['http://[2606:4700::1]/', 'http://[2606:4700::1]/'],
  ['http://[64:ff9b::808:808]/', 'http://[64:ff9b::808:808]/'],
])('%s is public', (text, href) => {
  expect(webUrl(text).href).toBe(href);
  expect(() => check(text)).not.toThrow();
});

test.each([
  ['file:///etc/hosts', /Only http and https/],
  ['ftp://example.com/', /Only http and https/],
  ['data:text/plain,a', /Only http and https/],
  ['./notes.md', /not a URL/],
  ['https://me:word@example.com/', /holds a login/],
  [`https://example.com/${'a'.repeat(2000)}`, /may have 2000/],
])('%.40s is no page', (text, message) => {
  expect(() => webUrl(text)).toThrow(message);
});

test('the target of a redirect meets the same rule', () => {
  const from = new URL('https://example.com/a/b');
  expect(webUrl('../c', from).href).toBe('https://example.com/c');
  expect(() => check('//10.0.0.5/', [], from)).toThrow(/private/);
  expect(() => check('file:///etc/hosts', [], from)).toThrow(/Only http/);
});

test('an allowed host is that host only, and with a port that port only', () => {
  expect(() => check('http://10.0.0.5:81/', ['10.0.0.5'])).not.toThrow();
  expect(() => check('http://10.0.0.5/', ['10.0.0.5:80'])).not.toThrow();
  expect(() => check('http://10.0.0.5:81/', ['10.0.0.5:80'])).toThrow('allow_hosts = ["10.0.0.5:81"]');
  expect(() => check('http://10.0.0.50/', ['10.0.0.5'])).toThrow(/private/);
});

test('a name is reached only at its public addresses, unless it is allowed', () => {
  const url = new URL('https://wiki.example/');
  const [inner, outer] = [{ address: '10.0.0.5' }, { address: '172.32.0.1' }];
  expect(usableAddresses(url, [inner, outer], [])).toEqual([outer]);
  expect(usableAddresses(url, [inner], []).message).toMatch(/private address \(10\.0\.0\.5\)/);
  expect(usableAddresses(url, [inner], ['WIKI.example'])).toEqual([inner]);
});
