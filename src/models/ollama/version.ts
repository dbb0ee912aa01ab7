import { isBefore } from '../../core/version.js';
import type { OllamaServer } from './server.js';

/** The first that heeds `truncate` and `shift`. */
export const OLDEST_OLLAMA = '0.12.6';

export async function versionOf(server: OllamaServer, signal: AbortSignal): Promise<string> {
  const { version } = await server.facts<{ version?: unknown }>('/api/version', undefined, signal);
  return /^\d[\w.+-]{0,40}$/.test(String(version)) ? String(version) : 'an unknown version';
}

/** A build from source calls itself 0.0.0. */
export function whyTooOld(version: string): string | undefined {
  if (!/^\d/.test(version) || version === '0.0.0' || !isBefore(version, OLDEST_OLLAMA)) return undefined;
  return (
    `Ollama ${version} cuts a conversation that overflows its window, and does not say so. ` +
    `Install Ollama ${OLDEST_OLLAMA} or later, and restart it.`
  );
}
