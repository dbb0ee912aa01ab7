import { expect, test } from 'vitest';
import { rankModels } from '../../../src/models/ollama/choose.js';
import { GIB } from '../../../src/models/ollama/hardware.js';

const model = (name, family, billions) => {
  return { name, size: billions * 0.62e9, details: { family, parameter_size: `${billions}B` } };
};
const installed = [
  model('llama3.2:1b', 'llama', 1.2),
  model('llama3.1:8b', 'llama', 8),
  model('llama3.3:70b', 'llama', 70),
  model('qwen2.5-coder:7b-base', 'qwen2', 7.6),
  model('qwen3-coder:30b', 'qwen3moe', 30),
  model('qwen3:4b-instruct', 'qwen3', 4),
  model('qwen3-embedding:8b', 'qwen3', 8),
];

test.each([
  [64, true, 'qwen3-coder:30b'],
  [64, false, 'qwen3:4b-instruct'],
  [16, true, 'qwen3:4b-instruct'],
  [2, false, 'llama3.2:1b'],
  [1, false, 'llama3.2:1b'],
])('with %i GiB and GPU %s the best is %s', (gib, hasGpu, best) => {
  const names = rankModels(installed, { memoryBytes: gib * GIB, hasGpu }).map(({ name }) => name);
  expect([names[0], names.at(-1), names.length]).toEqual([best, 'qwen2.5-coder:7b-base', 6]);
});
