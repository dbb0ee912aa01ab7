import { expect, test } from 'vitest';
import { GIB } from '../../../src/models/ollama/hardware.js';
import { sizeWindow } from '../../../src/models/ollama/window.js';

test.each([
  [4e9, 147_456, 4, 4096],
  [4e9, 147_456, 8, 8192],
  [4e9, 147_456, 16, 16_384],
  [1.5e9, 28_672, 16, 32_768],
  [30e9, 98_304, 16, 4096],
  [undefined, undefined, 16, 16_384],
])(
  '%d parameters with %d cache bytes a token in %d GiB get %d tokens',
  (parameters, cacheBytesPerToken, gib, window) => {
    expect(sizeWindow({ parameters, cacheBytesPerToken }, gib * GIB)).toBe(window);
  },
);
