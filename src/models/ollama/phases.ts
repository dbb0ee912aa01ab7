import { setTimeout as pause } from 'node:timers/promises';
import type { ModelPhase } from '../../core/model.js';
import { fullName, listModels } from './catalog.js';
import type { OllamaServer } from './server.js';

const LOADING_POLL_MS = 250;
const LATE_MS = 5000;

/** The fields of a chat request that decide whether a loaded model can serve it. */
export type LoadRequest = { model: string; shift: boolean; options: { num_ctx: number; num_thread?: number } };

/**
 * What Ollama is doing with a chat that has been sent. It sends nothing before the first token, so this asks beside
 * the chat. `dueMs` is how long its prompt should take. Abort `signal` when the reply begins.
 */
export async function* watchPhases(
  server: OllamaServer,
  load: LoadRequest,
  dueMs: number,
  signal: AbortSignal,
): AsyncGenerator<ModelPhase> {
  const isListed = async (): Promise<boolean> =>
    (await listModels(server, 'loaded', signal)).some(
      ({ name, context_length = load.options.num_ctx }) =>
        fullName(name) === fullName(load.model) && context_length === load.options.num_ctx,
    );
  try {
    if (!(await isListed())) {
      yield 'loading';
      do await pause(LOADING_POLL_MS, undefined, { signal });
      while (!(await isListed()));
      // A model is listed while its weights are still being read. A chat without messages returns once they are.
      (await server.open('/api/chat', { ...load, messages: [] }, signal)).destroy();
    }
    yield 'reading';
    await pause(2 * dueMs + LATE_MS, undefined, { signal });
    yield 'busy';
  } catch {
    // The reply has begun, or the chat itself will report what is wrong.
  }
}
