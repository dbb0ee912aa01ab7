import { expect, onTestFinished, test, vi } from 'vitest';
import { ModelQueue } from '../../src/features/tasks/model-queue.js';

test.each([
  [0, 3000],
  [40_000, 40_000],
  [900_000, 120_000],
])(
  'where the user’s prompt takes %i ms to read, a task gets the model %i ms into a card',
  async (rereadMs, pauseMs) => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const queue = new ModelQueue(true, false, () => rereadMs);
    const chat = vi.fn(() => []);
    void queue.share({ chat }).chat({}, new AbortController().signal).next();
    queue.note({ type: 'proposal', card: { choices: ['approve'] } });
    await vi.advanceTimersByTimeAsync(pauseMs - 1);
    expect(chat).not.toHaveBeenCalled();
    await vi.advanceTimersByTimeAsync(1);
    expect(chat).toHaveBeenCalledOnce();
  },
);
