import { expect, test } from 'vitest';
import { needsWeb } from '../../../src/features/web/adviser.js';

test.each([
  ['search the web for this error', true],
  ['look that up online', true],
  ['what is the latest Node version?', true],
  ['summarise https://example.com/post', true],
  ['search the web folder for TODO', false],
  ['check the internet connection', false],
  ['which is the latest kernel version installed here?', false],
  ['download https://example.com/a.tgz and read its README', false],
  ['see whether the server is online', false],
])('%s: %s', (request, expected) => {
  expect(needsWeb(request)).toBe(expected);
});
