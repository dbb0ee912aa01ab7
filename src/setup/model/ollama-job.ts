import { createInterface } from 'node:readline';
import { codeOf, Failure } from '../../core/failure.js';
import { connectionFailure } from '../../models/ollama/faults.js';
import type { OllamaServer } from '../../models/ollama/server.js';
import { isFields, parseJson } from '../../stream/json-value.js';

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
  const failed = (cause: unknown): Failure => new Failure('failed', `Ollama could not ${job} ${body.model}: ${cause}.`);
  const response = await server.open(`/api/${job}`, { ...body, stream: true }, signal);
  try {
    for await (const text of createInterface({ input: response })) {
      const line = parseJson(text);
      if (!isFields(line)) continue;
      if (line.error) throw failed(line.error);
      if (line.status === 'success') return;
      const bytes = line.total ? { done: Number(line.completed ?? 0), total: Number(line.total) } : undefined;
      yield { status: String(line.status), bytes };
    }
    throw failed('it stopped before the end');
  } catch (error) {
    signal.throwIfAborted();
    throw codeOf(error) ? connectionFailure(server.address, error) : error;
  } finally {
    response.destroy();
  }
}
