import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { withoutEscapes } from '../../../src/ui/plain/dumb-terminal.js';
import { LineCard } from '../../../src/ui/plain/line-card.js';
import { ALL_CHOICES, commandCard, listCard, look } from '../samples.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const DANGER = commandCard('rm -rf /srv', { risk: 'danger', choices: ALL_CHOICES });
const LIST = listCard(['a', 'b', 'c', 'd']);

test.each([
  [DANGER, ['y', '', 's'], []],
  [DANGER, ['s', 'YES'], [{ answer: { choice: 'scratch', typed: 'yes' } }]],
  [DANGER, ['yes, but later'], [{ answer: { choice: 'decline' }, reply: 'yes, but later' }]],
  [LIST, ['without 3-4, 1'], [{ answer: { choice: 'approve', leftOut: [0, 2, 3] } }]],
  [LIST, ['without 0', 'without 2-99999999999', 'without 3-1'], []],
])('lines at a card, case %#', (card, lines, expected) => {
  const endings = [];
  const asked = new LineCard(card, look, { say() {}, prompt() {}, onEnd: (ending) => endings.push(ending) });
  vi.runAllTimers();
  for (const text of lines) asked.take({ text, begunAt: performance.now() });
  expect(endings).toEqual(expected);
});

test("a command's output is the same text wherever it is cut", () => {
  const bytes = Buffer.from('\x1b]0;a title\x07\x1b[1;31mgrün\x1b[0m\r\n10%\r99%\r\n\x1b[?25lName: ');
  for (let cut = 0; cut <= bytes.length; cut++) {
    const shown = [];
    const { output } = withoutEscapes({ output: { write: (text) => shown.push(text) } });
    for (const part of [bytes.subarray(0, cut), bytes.subarray(cut)]) output.write(part);
    expect(shown.join('')).toBe('grün\n10%\n99%\nName: ');
  }
});
