import { expect, test } from 'vitest';
import { wholeAddress } from '../../../src/features/browser/address.js';
import { browserWish } from '../../../src/features/browser/adviser.js';
import { lookAtBrowser } from '../../../src/features/browser/readiness.js';
import { converse } from '../../support/conversation.js';
import { calls, says } from '../../support/scripted-ollama.js';

test.each([
  ['why is localhost:5173 blank?', 'localhost:5173'],
  ['open http://127.0.0.1:8000/admin/, and tell me what you see', 'http://127.0.0.1:8000/admin/'],
  ['does the app on port 3000 show any errors', 'localhost:3000'],
  ['take a screenshot of https://example.com/pricing.', 'https://example.com/pricing'],
  ['take a screenshot of example.com', 'example.com'],
  ['sign up as ann@example.com at shop.example.org/join', 'shop.example.org/join'],
  ['check the form in the browser', undefined],
  ['on localhost:3000, click Download', undefined],
  ['start the app and take a screenshot of localhost:3000', undefined],
])('%j calls for the browser', (request, address) => {
  expect(browserWish(request)).toBeDefined();
  expect(browserWish(request).address).toBe(address);
});

test.each([
  'summarise https://example.com/post',
  'curl localhost:3000 and show the headers',
  'what does localhost:8080/api/users say',
  'error: could not connect to localhost:5432',
  'kill whatever is on port 3000',
  'how do I open a file in the browser',
  'list the files in the browser folder',
  'click is not installed',
  'open localhost:3000 in my browser',
  'add a click handler that posts to localhost:3000',
  'what is on example.com',
])('%j does not', (request) => {
  expect(browserWish(request)).toBeUndefined();
});

test.each([
  ['3000', 'http://localhost:3000'],
  ['<http://0.0.0.0:8000/a>', 'http://localhost:8000/a'],
  ['app.localhost:4000/#/cart', 'http://app.localhost:4000/#/cart'],
  ['../b?c', 'http://localhost:1/b?c'],
  ['example.com', 'example.com'],
])('the address %j is %s', (asked, whole) => {
  expect(wholeAddress(asked, new URL('http://localhost:1/a/'))).toBe(whole);
});

test('the fixed prompt has no word of the browser, and the model can still ask for it', async () => {
  const { session, ollama } = await converse([calls('request_tools', { group: 'browser' }), says('Ready.')]);
  await session.send({ text: 'hello' });
  expect(JSON.stringify(ollama.requests[0])).not.toMatch(/browser/i);
  expect(JSON.stringify(ollama.requests[1])).toContain('browser_click');
});

test('without Chromium, a look is left to the shell, and the tool and doctor say what to do', async () => {
  const files = { '.config/panemate/config.toml': '[web]\nbrowser = "no-such-chromium"' };
  const replies = [says('Try curl.'), calls('browser_open', { url: 'localhost:3000' }), says('There is none.')];
  const { session, ollama, cards } = await converse(replies, { files });
  await session.send({ text: 'what does localhost:3000 show' });
  expect(JSON.stringify(ollama.requests[0])).not.toContain('browser_open');
  await session.send({ text: 'look at it in the browser' });
  expect(ollama.requests[2].messages.at(-1).content).toMatch(/"no-such-chromium" names no program.*config\.toml/s);
  expect(cards()).toEqual([]);
  expect(lookAtBrowser({ PATH: '' }, { web: { browser: '/no/such' } }).cure).toContain('[web]');
});
