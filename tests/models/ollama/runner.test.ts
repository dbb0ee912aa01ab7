import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { appendedTo, flatten, startOf } from '../../../src/models/ollama/prompt.js';
import { PromptCache } from '../../../src/models/ollama/prompt-cache.js';
import { nextThreads } from '../../../src/models/ollama/threads.js';
import { isOnBattery } from '../../../src/system/battery.js';
import { testHome } from '../../support/home.js';

const [user, assistant, system] = ['user', 'assistant', 'system'].map((role) => (content) => ({ role, content }));

test('pieces are starts of the prompt, always grow, and split no character', () => {
  const message = fc.record({
    role: fc.constantFrom('user', 'assistant', 'tool'),
    content: fc.string({ unit: 'grapheme', maxLength: 300, size: 'max' }),
  });
  const holds = (messages) => {
    const prompt = { messages: [system('Be brief.'), ...messages, user('Why?')] };
    const cache = new PromptCache(20);
    for (let piece = cache.nextPiece(prompt, 2000); piece; piece = cache.nextPiece(prompt, 2000)) {
      expect(flatten(prompt).startsWith(flatten(piece))).toBe(true);
      expect(flatten(piece).isWellFormed()).toBe(true);
      expect(['user', 'tool']).toContain(piece.messages.at(-1).role);
      expect(cache.unreadLength(piece)).toBeGreaterThan(0);
      cache.noteSent(piece);
    }
    expect(startOf(prompt, flatten(prompt).length)).toBeUndefined();
  };
  fc.assert(fc.property(fc.array(message, { maxLength: 6 }), holds), { seed: 1 });
});

test.each([
  [
    [user('hi'), assistant('Hello.')],
    [user('hi'), assistant('Hello.'), user('Translate.\n\nlist')],
  ],
  [[user('output')], [user('output\n\nTranslate.\n\nlist')]],
])('a borrower asks at the end of the prompt, and roles still take turns', (kept, messages) => {
  expect(appendedTo({ messages: kept }, { messages: [system('Translate.'), user('list')] })).toEqual({ messages });
});

test.each([
  ['is as it was left', 0, true],
  ['has served another program', 60_000, false],
  ['is gone', undefined, false],
])('the cache of a model that %s', (_, laterMs, isKept) => {
  const cache = new PromptCache(20);
  cache.hold({ messages: [user('hi')] });
  cache.noteUse(0);
  const expiry = new Date(Date.now() * Math.sign(laterMs ?? 0) + 600_000 + (laterMs ?? 0)).toISOString();
  cache.checkAgainst(laterMs === undefined ? undefined : { name: 'a', expires_at: expiry }, 600_000);
  expect(cache.held !== undefined).toBe(isKept);
});

const MINUTE = 60_000;
test.each([
  ['an idle machine leaves it to Ollama', {}, { free: 4 }, undefined],
  ['a busy core is left alone', {}, { free: 3 }, 3],
  ['one thread is the least', {}, { free: -2 }, 1],
  ['a long conversation is not read again for it', {}, { free: 3, rereadMs: 5 * MINUTE }, undefined],
  ['it does not follow each core that comes free', { threads: 1, busyAt: 0 }, { free: 3 }, 1],
  ['a short pause in the work changes nothing', { threads: 1, busyAt: 9.5 * MINUTE }, { free: 4 }, 1],
  ['the threads come back after the work', { threads: 1, busyAt: 0 }, { free: 4 }, undefined],
  ['but not at the cost of a conversation', { threads: 1, busyAt: 0 }, { free: 4, rereadMs: MINUTE }, 1],
])('threads: %s', (_, state, situation, threads) => {
  expect(nextThreads(state, { cores: 4, rereadMs: 0, now: 10 * MINUTE, ...situation }).threads).toBe(threads);
});

test.runIf(process.platform === 'linux').each([
  ['POWER_SUPPLY_STATUS=Discharging\n', true],
  ['POWER_SUPPLY_STATUS=Charging\n', false],
  ['POWER_SUPPLY_STATUS=Discharging\nPOWER_SUPPLY_SCOPE=Device\n', false],
])('a battery that says %j', async (state, expected) => {
  const { home } = testHome({ 'supplies/BAT0/uevent': state, 'supplies/AC/type': 'Mains' });
  expect(await isOnBattery({}, join(home, 'supplies'))).toBe(expected);
});
