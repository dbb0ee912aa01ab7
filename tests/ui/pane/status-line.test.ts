import { expect, test } from 'vitest';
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

test('a model’s name stays text', () => {
  expect(statusRows({ ...status, model: 'a\x1b[2J\nb' }, 80, plain)[0]).toMatch(/^ a\^\[\[2J b ·/);
});
