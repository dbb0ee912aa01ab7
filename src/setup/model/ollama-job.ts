import { Readable } from 'node:stream';
import { codeOf, Failure, messageOf } from '../../core/failure.js';
import { quoted } from '../../models/fault-words.js';
import { connectionFailure } from '../../models/ollama/faults.js';
import type { OllamaServer } from '../../models/ollama/server.js';

export interface JobStep {
  status: string;
  bytes?: { done: number; total: number };
}

/** Runs a pull or a create, and yields its steps. Ollama reports a failure as a line of a reply that began well. */
export async function* runOllamaJob(
  server: OllamaServer,
  job: 'pull' | 'create',
  body: { model: string } & Record<string, unknown>,
  signal: AbortSignal,
): AsyncGenerator<JobStep> {
  const { Ollama } = await import('ollama');
  let reply: Readable | undefined;
  // The package's own `fetch` gives up after five silent minutes, cannot be stopped before the reply, and prints errors.
  const fetch: typeof globalThis.fetch = async (_url, init) => {
    reply = await server.open(`/api/${job}`, JSON.parse(String(init?.body)), signal);
    return new Response(Readable.toWeb(reply));
  };
  try {
    const ollama = new Ollama({ fetch });
    const request = { ...body, stream: true } as const;
    const steps = await (job === 'pull' ? ollama.pull(request) : ollama.create(request));
    for await (const { status, total, completed = 0 } of steps) {
      if (status !== 'success') yield { status: String(status), bytes: total ? { done: completed, total } : undefined };
    }
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof Failure) throw error;
    if (codeOf(error)) throw connectionFailure(server.address, error);
    throw new Failure('failed', `Ollama could not ${job} ${body.model}: ${quoted(messageOf(error))}.`);
  } finally {
    reply?.destroy();
  }
}
