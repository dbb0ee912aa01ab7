import { setTimeout as pause } from 'node:timers/promises';
import { Failure } from '../core/failure.js';
import type { ModelEvent } from '../core/model.js';

/** The waits when the server names none. */
const BACKOFF_MS = [1000, 2000, 4000];
const LONGEST_WAIT_MS = 60_000;

/** A 429 or a 5xx: the same request may succeed later. */
export class RetryableFailure extends Failure {
  /** For the countdown. */
  readonly brief: string;
  readonly waitMs: number | undefined;

  constructor(message: string, brief: string, waitMs?: number) {
    super('failed', message);
    this.brief = brief;
    this.waitMs = waitMs;
  }
}

/** A `Retry-After` header holds seconds or a date. */
export function retryAfterMs(header: string | null | undefined): number | undefined {
  if (!header?.trim()) return undefined;
  const waitMs = /^[\d.\s]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(waitMs) ? undefined : Math.max(waitMs, 0);
}

/** Tries again while the server is busy, but never once a piece of the reply has been shown. */
export async function* withRetries(
  attempt: () => AsyncIterable<ModelEvent>,
  signal: AbortSignal,
): AsyncGenerator<ModelEvent> {
  for (let retries = 0; ; retries++) {
    let hasSpoken = false;
    try {
      for await (const event of attempt()) {
        hasSpoken ||= event.type !== 'phase';
        yield event;
      }
      return;
    } catch (error) {
      const backoffMs = BACKOFF_MS[retries];
      if (!(error instanceof RetryableFailure) || hasSpoken || backoffMs === undefined) throw error;
      const waitMs = error.waitMs ?? backoffMs;
      if (waitMs > LONGEST_WAIT_MS) {
        throw new Failure('failed', `${error.message} It asks for a wait of ${Math.ceil(waitMs / 60_000)} minutes.`);
      }
      const message = `${error.brief}. Retry ${retries + 1} of ${BACKOFF_MS.length}`;
      yield { type: 'countdown', message, untilMs: Date.now() + waitMs };
      await pause(waitMs, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }
}
