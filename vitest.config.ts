import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

const REAL_MODEL_TESTS = 'tests/**/real-model*.test.ts';

/** vitest starts the largest files first, which would leave a short file of slow tests running alone at the end. */
class EndToEndFirst extends BaseSequencer {
  async sort(files) {
    const isEndToEnd = ({ moduleId }) => moduleId.includes('/tests/e2e/');
    return (await super.sort(files)).toSorted((a, b) => isEndToEnd(b) - isEndToEnd(a));
  }
}

function project(name, options) {
  return {
    // Standard decorators must be compiled away: Node cannot run them yet.
    esbuild: { target: 'node20' },
    test: {
      name,
      // Limits on a hang, not on speed: tests wait on conditions.
      testTimeout: 90_000,
      hookTimeout: 90_000,
      expect: { poll: { timeout: 30_000, interval: 25 } },
      ...options,
    },
  };
}

export default defineConfig({
  test: {
    globalSetup: ['tests/support/build.ts'],
    // vitest would leave one core of two idle, and tests in tmux spend much of their time waiting.
    maxWorkers: Math.min(availableParallelism() + 1, 8),
    sequence: { sequencer: EndToEndFirst },
    projects: [
      project('main', { include: ['tests/**/*.test.ts'], exclude: [REAL_MODEL_TESTS] }),
      // Last and alone, since a model's threads wait for each other and crawl when they share a core. The first of
      // these tests downloads 270 MB.
      project('real-model', {
        include: [REAL_MODEL_TESTS],
        sequence: { groupOrder: 1 },
        maxWorkers: 1,
        testTimeout: 480_000,
      }),
    ],
  },
});
