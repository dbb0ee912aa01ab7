import { expect, test, vi } from 'vitest';
import { watchPhases } from '../../../src/models/ollama/phases.js';

/** Each pause that has begun, for the test to end. */
const pauses = vi.hoisted(() => []);
vi.mock('node:timers/promises', () => ({
  setTimeout: (ms, _value, { signal }) =>
    new Promise((end, fail) => {
      pauses.push({ ms, end });
      signal.addEventListener('abort', fail);
    }),
}));
vi.mock('../../../src/models/ollama/catalog.js', async (original) => ({
  ...(await original()),
  listModels: async () => [{ name: 'm:latest' }],
}));

test.each([
  ['is called busy once a reply is overdue', (pause) => pause.end(), 'busy'],
  ['is not, if the reply begins first', (_pause, reply) => reply.abort(), undefined],
])('the server %s', async (_, then, phase) => {
  const reply = new AbortController();
  const phases = watchPhases(undefined, { model: 'm', options: { num_ctx: 8192 } }, 20_000, reply.signal);
  expect((await phases.next()).value).toBe('reading');
  const next = phases.next();
  await expect.poll(() => pauses.length).toBe(1);
  const pause = pauses.pop();
  // A slow prompt is no busy server.
  expect(pause.ms).toBeGreaterThan(40_000);
  then(pause, reply);
  expect((await next).value).toBe(phase);
});
