import { codeOf, Failure, messageOf } from '../../core/failure.js';
import { proxyAdvice } from '../../outbound/proxy.js';
import { isToolParserError } from '../../stream/ollama-stream.js';
import { NETWORK_CAUSES, OVERFLOW, quoted } from '../fault-words.js';
import { RetryableFailure, retryAfterMs } from '../retries.js';
import { goesDirectly, type OllamaAddress } from './address.js';

export function connectionFailure(address: OllamaAddress, error: unknown): Failure {
  const code = codeOf(error) ?? '';
  if (code.startsWith('HPE_')) return notOllama(address);
  const failure = (problem: string, cure: string): Failure =>
    new Failure('unreachable', problem, { cause: error, cure });
  if (code === 'ECONNRESET' || code === 'EPIPE' || code === 'UND_ERR_SOCKET') {
    return failure(
      `Ollama at ${address.url} closed the connection before it answered.`,
      'If it has stopped, start it with `ollama serve`.',
    );
  }
  if (code === 'ECONNREFUSED' && address.isLocal) {
    return failure(`Ollama is not running at ${address.url}.`, 'Start it with `ollama serve`.');
  }
  return failure(
    `Cannot reach Ollama at ${address.url}: ${NETWORK_CAUSES[code] ?? quoted(messageOf(error))}.`,
    'Check OLLAMA_HOST, and that `ollama serve` is running there.' +
      (goesDirectly(new URL(address.url)) ? '' : proxyAdvice(new URL(address.url))),
  );
}

export function connectionLost(cause: unknown): Failure {
  const cure = 'If Ollama has stopped, start it with `ollama serve`; then ask again.';
  return new Failure('reply_cut', `The connection to Ollama broke in the middle of the reply. ${cure}`, { cause });
}

export function notOllama(address: OllamaAddress, status?: number): Failure {
  return new Failure('failed', `What answers at ${address.url} is not Ollama${status ? ` (HTTP ${status})` : ''}.`, {
    cure: 'Set OLLAMA_HOST to the address that `ollama serve` listens on.',
  });
}

export function modelMissing(model: string): Failure {
  return new Failure('model_missing', `The model ${model} is not installed.`, {
    cure: `Get it with \`ollama pull ${model}\`.`,
  });
}

/** `reason` is the `error` field of the body, which every error of Ollama's own has. */
export function httpFailure(
  address: OllamaAddress,
  status: number,
  reason?: string,
  model?: string,
  retryAfter?: string,
): Failure {
  if (status === 404 && reason && model && /\bmodel\b/i.test(reason)) return modelMissing(model);
  if (reason && isToolParserError(reason)) {
    return new Failure('call_unreadable', `Ollama could not read the model's tool call: ${quoted(reason)}.`);
  }
  if (reason && OVERFLOW.test(reason)) {
    return new Failure(
      'context_overflow',
      "The conversation does not fit the model's window. Start a new one, or raise `ollama.num_ctx` in config.toml.",
    );
  }
  if (!reason && (status < 400 || status === 404 || status === 405)) return notOllama(address, status);
  const cause = reason ? `: ${quoted(reason)}` : '';
  const message = `Ollama at ${address.url} answered HTTP ${status}${cause}. ${cureOf(status, reason)}`;
  // Ollama's own 500 is a model that failed to load or crashed, and would do so again.
  const mayPass = [429, 502, 503, 504].includes(status) && !/usage limit/i.test(reason ?? '');
  return mayPass
    ? new RetryableFailure(message, 'Ollama is busy', retryAfterMs(retryAfter))
    : new Failure('failed', message);
}

function cureOf(status: number, reason = ''): string {
  if (/memory/i.test(reason)) return 'Choose a smaller model with --model, or lower `ollama.num_ctx` in config.toml.';
  if (/does not support/.test(reason)) return 'Choose another model with --model.';
  if (status === 401 || status === 403) return 'Check your access to that server; a cloud model needs `ollama signin`.';
  if (status === 429 || status === 503) return 'It is busy: try again in a moment.';
  return 'Try again, and if it persists read the log of `ollama serve`.';
}
