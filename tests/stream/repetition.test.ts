import { expect, onTestFinished, test, vi } from 'vitest';
import { readOllamaReply } from '../../src/stream/ollama-stream.js';
import { RepetitionWatch } from '../../src/stream/repetition.js';
import { chatLine } from '../support/scripted-ollama.js';

/** How many characters go by before the watch objects, at four characters a token. */
function stopsAfter(text, msPerToken) {
  const watch = new RepetitionWatch();
  for (let at = 0; at < text.length; at += 4) {
    if (watch.isLoopingAfter(text.slice(at, at + 4), (at / 4) * msPerToken)) return at;
  }
}
const counting = Array.from({ length: 500 }, (_, index) => `echo "line ${index}"\n`).join('');

test('a slow reply is stopped soon after it begins to go round', () => {
  expect(stopsAfter(counting + 'The file has been made.\n'.repeat(500), 100) - counting.length).toBeLessThan(500);
  expect(stopsAfter(counting.slice(0, 1200).repeat(9), 100)).toBeLessThan(3100);
  expect(stopsAfter('\n'.repeat(9000), 100)).toBeLessThan(2100);
});

test.each([
  ['is fast', 'The file has been made.\n'.repeat(500), 0.1],
  ['has lines that are only alike', counting, 100],
  ['shows a long block twice', counting.slice(0, 1200).repeat(2) + counting.slice(1200), 100],
  ['has a long rule', `${'='.repeat(1000)}${counting}`, 100],
])('a reply that %s goes on', (_, text, msPerToken) => expect(stopsAfter(text, msPerToken)).toBeUndefined());

test('a reply without end is reported as cut, and the call that it was in never runs', async () => {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => vi.restoreAllMocks());
  async function* body() {
    yield chatLine({ content: '<tool_call>{"name": "run_command", "arguments": {"command": "' });
    for (; now < 1e6; now += 500) yield chatLine({ content: 'rm -r build/cache; ' });
  }
  const events = [];
  const tools = [
    {
      name: 'run_command',
      description: '',
      parameters: { type: 'object', properties: { command: { type: 'string' } } },
    },
  ];
  for await (const event of readOllamaReply(body(), tools)) events.push(event);
  expect(events).toMatchObject([{ type: 'end', reason: 'length', calls: [], problems: [{ kind: 'cut' }] }]);
});
