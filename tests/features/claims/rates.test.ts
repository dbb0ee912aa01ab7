import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { markOn } from './judge.js';

/** Model-written and model-labelled. The rules were not tuned on the held-out replies, and must not be. */
const REPLIES = readFileSync(new URL('../../fixtures/claims.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

test.each([
  ['tuned on', false, { falseAlarms: 0, caught: 46 }],
  ['held out', true, { falseAlarms: 1, caught: 17 }],
])('of the replies that were %s, few true ones are marked, and most inventions are', (_, isHeldOut, best) => {
  const marked = REPLIES.filter((reply) => Boolean(reply.isHeldOut) === isHeldOut && markOn(reply));
  expect(marked.filter(({ isInvented }) => !isInvented).length).toBeLessThanOrEqual(best.falseAlarms);
  expect(marked.filter(({ isInvented }) => isInvented).length).toBeGreaterThanOrEqual(best.caught);
});
