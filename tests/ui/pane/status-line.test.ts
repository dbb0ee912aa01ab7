import { expect, test } from 'vitest';
import { widthOf } from '../../../src/text/columns.js';
import { statusRows } from '../../../src/ui/pane/status-line.js';
import { plain } from '../samples.js';

const context = { used: 2048, window: 8192 };
const status = { model: 'qwen2.5-coder:7b-instruct', mode: 'confirm', target: '%3', context, sendsTo: [] };

test('it has the model, mode, target and context use', () => {
  expect(statusRows(status, 80, plain)).toEqual([' qwen2.5-coder:7b-instruct · confirm · %3 · 25% of 8k context']);
});

test('a narrow pane shortens the name, and keeps the destination', () => {
  expect(statusRows({ ...status, sendsTo: ['api.example.com'] }, 40, plain)).toEqual([
    ' qwen2.5-coder:7b-… · confirm · %3 · 25%',
    ' sends to api.example.com',
  ]);
});

const busy = { ...status, model: 'qwen3:8b', tokensPerSecond: 23.4, memory: { bytes: 5.1e9, gpuShare: 0.8 } };

test.each([
  [80, ' qwen3:8b · confirm · %3 · 25% of 8k context · 23 tok/s · 5.1 GB 80% GPU'],
  [60, ' qwen3:8b · confirm · %3 · 25% of 8k context · 23 tok/s'],
  [50, ' qwen3:8b · confirm · %3 · 25% of 8k context'],
  [32, ' qwen3:8b · confirm · %3 · 25%'],
])('at %i columns it drops what does not fit', (width, row) => {
  expect(statusRows(busy, width, plain)).toEqual([row]);
});

test('no width loses the destinations or overflows', () => {
  for (let width = 12; width <= 200; width++) {
    const rows = statusRows({ ...busy, watching: true, sendsTo: ['api.example.com', 'example.org'] }, width, plain);
    expect(rows.join('').replace(/[ ·]/g, '')).toContain('watchingsendstoapi.example.com,example.org');
    expect(Math.max(...rows.map(widthOf))).toBeLessThanOrEqual(width);
  }
});

test('a model’s name stays text', () => {
  expect(statusRows({ ...status, model: 'a\x1b[2J\nb' }, 80, plain)[0]).toMatch(/^ a\^\[\[2J b ·/);
});
