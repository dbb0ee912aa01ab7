import { setImmediate as nextTurn } from 'node:timers/promises';

/** Short, since the next request to the model needs several turns of the event loop. */
const SLICE_MS = 2;

/**
 * Calls to the file system are several times quicker when they block. Awaited among them, the returned function lets
 * the screen and the keyboard have their turn, and throws once the signal has aborted.
 */
export function pacer(signal?: AbortSignal): () => Promise<void> | undefined {
  let due = performance.now() + SLICE_MS;
  return () => {
    if (performance.now() < due) return undefined;
    return nextTurn().then(() => {
      signal?.throwIfAborted();
      due = performance.now() + SLICE_MS;
    });
  };
}
