import { Failure } from '../../core/failure.js';
import { isBefore } from '../../core/version.js';
import type { OllamaServer } from './server.js';

/** The first that heeds `truncate` and `shift`. */
const OLDEST_OLLAMA = '0.12.6';
/** Later ones take safetensors only for MLX, and refuse the usual quantizations. */
const FIRST_NOT_TO_CONVERT = '0.34';

/** From here on, a prompt that is evicted is kept in memory. */
const FIRST_TO_KEEP_PROMPTS = '0.30';

class TooOld extends Failure {}

/** The server's version, or a `Failure` when that is too old to be used. */
export async function checkedVersion(server: OllamaServer, signal: AbortSignal): Promise<string> {
  const reply = await server.facts<{ version?: unknown }>('/api/version', undefined, signal);
  const version = String(reply.version);
  if (!/^\d[\w.+-]{0,40}$/.test(version)) return 'an unknown version';
  // A build from source calls itself 0.0.0.
  if (version === '0.0.0' || !isBefore(version, OLDEST_OLLAMA)) return version;
  throw new TooOld(
    'failed',
    `Ollama ${version} is too old: when a conversation fills the window, it drops your request and does not say so.`,
    { cure: `Install Ollama ${OLDEST_OLLAMA} or later from ollama.com/download, and restart it.` },
  );
}

/** Lets a server pass that does not tell its version: a proxy in front of Ollama may not pass that request on. */
export function refuseIfTooOld(server: OllamaServer, signal: AbortSignal): Promise<string> {
  return checkedVersion(server, signal).catch((error: unknown) => {
    if (error instanceof TooOld) throw error;
    return '';
  });
}

export function hasOneSlot(version: string): boolean {
  return isBefore(version, FIRST_TO_KEEP_PROMPTS);
}

/** Whether the server can make a model of safetensors. One that does not tell its version gets to try. */
export async function convertsSafetensors(server: OllamaServer, signal: AbortSignal): Promise<boolean> {
  return isBefore(await checkedVersion(server, signal).catch(() => ''), FIRST_NOT_TO_CONVERT);
}
