import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Standard decorators must be compiled away: Node cannot run them yet.
  esbuild: { target: 'node20' },
  test: {
    include: ['tests/**/*.test.ts'],
    globalSetup: ['tests/support/build.ts'],
    // Limits on a hang, not on speed: tests wait on conditions.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
