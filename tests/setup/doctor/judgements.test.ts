import { expect, test } from 'vitest';
import { judgePlacement } from '../../../src/setup/doctor/model.js';
import { judgeNode } from '../../../src/setup/doctor/terminal.js';

const statuses = (judge, inputs) => inputs.map((input) => judge(input).status);

test('versions are compared by number', () => {
  expect(statuses(judgeNode, ['20.9.0', '20.20.0', '24.1.0'])).toEqual(['failed', 'ok', 'ok']);
});

test('a GPU that is unused or too small gets its own cure', () => {
  const judge = (gpuShare, hasGpu = true) => judgePlacement({ bytes: 3e9, gpuShare }, hasGpu);
  expect([judge(1).status, judge(0, false).status]).toEqual(['ok', 'ok']);
  expect(judge(0.5).cure).toContain('smaller model');
  expect(judge(0).cure).toContain('does not use your GPU');
});
