import { expect, test } from 'vitest';
import { advisedModel, describeFits, fitOf, measureMachine } from '../../src/setup/grade.js';
import { programFolder } from '../support/setup.js';

const GIB = 1024 ** 3;
const laptop = (gib, gpu) => ({ memoryBytes: gib * GIB, hasGpu: Boolean(gpu), gpu: gpu && { memoryBytes: gpu * GIB } });

test.each([
  [2.5e9, laptop(8), 'fits'],
  [5.2e9, laptop(8), 'tight'],
  [9.3e9, laptop(8), 'too big'],
  [9.3e9, laptop(8, 12), 'fits'],
  [14e9, laptop(8, 12), 'tight'],
])('%d bytes on %j: %s', (bytes, machine, fit) => expect(fitOf(bytes, machine)).toBe(fit));

test('a machine too small for the default is advised a smaller model', () => {
  expect([3, 8].map((gib) => advisedModel(laptop(gib)))).toEqual(['qwen3:1.7b', 'qwen3:4b-instruct']);
});

test('installed chat models come first, once', () => {
  const installed = ['qwen3:8b', 'nomic-embed-text', 'big:cloud'].map((name) => ({ name, size: 5.2e9 }));
  const table = describeFits(installed, laptop(24));
  expect(table).toMatch(/^ {2}qwen3:8b +5\.2 GB +fits +installed\n/);
  expect(table).toMatch(/qwen3:14b +9\.3 GB +fits +slow on the CPU/);
  expect(table.match(/qwen3:8b|embed|cloud/g)).toHaveLength(1);
});

test("NVIDIA's cards are added up, and a broken driver counts as none", async () => {
  const withScript = (script) => measureMachine({ PATH: programFolder({ 'nvidia-smi': script }) });
  const two = await withScript("printf 'Card A, 8192\\nCard B, 4096\\n'");
  expect(two).toMatchObject({ hasGpu: true, gpu: { name: 'Card A and Card B', memoryBytes: 12 * GIB } });
  expect((await withScript('echo failed; exit 9')).gpu).toBeUndefined();
});
