import { expect, test } from 'vitest';
import { isBefore } from '../../src/core/version.js';

test.each([
  ['0.9.6', '0.12.6', true],
  ['0.12.10', '0.12.6', false],
  ['0.12.6-rc1', '0.12.6', false],
  ['0.12', '0.12.6', true],
  ['3.3a', '3.3', false],
  ['next-3.10', '3.7', false],
])('%s before %s: %s', (version, other, expected) => {
  expect(isBefore(version, other)).toBe(expected);
});
