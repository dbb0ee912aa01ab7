import { expect, test } from 'vitest';
import { readSubmission } from '../../../src/ui/pane/submission.js';

const read = (text) => readSubmission(text, ['help', 'mode', 'context'], (path) => path === '/code');

test.each(['why', '/etc/hosts is broken', '/code fails', '/data is full', '/a.txt', 'see /help'])(
  '%j is a request',
  (text) => expect(read(text)).toEqual({ kind: 'request' }),
);

test('a command gets the rest as its argument', () => {
  expect(read('/mode  auto')).toEqual({ kind: 'command', name: 'mode', argument: 'auto' });
});

test.each([
  ['/hlep', 'Did you mean /help?'],
  ['/mdoe auto', 'Did you mean /mode?'],
  ['/con', 'Did you mean /context?'],
  ['/zzz', '/help lists the commands.'],
])('%j is unknown', (text, cure) => {
  expect(read(text)).toEqual({ kind: 'unknown', message: expect.stringContaining(cure) });
});
