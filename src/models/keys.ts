import { loadSecrets, removeKeys, secretsPath, storeKey } from '../config/secrets.js';
import { Failure } from '../core/failure.js';
import { describeService, isWellFormedKey, type ModelSurroundings, type Service } from './service.js';

/** Throws now whatever would stop a key from being saved, so that nobody types one in vain. */
export function serviceForKey(provider: string, surroundings: ModelSurroundings): Service {
  if (provider === 'ollama') {
    throw new Failure('usage', 'Your own Ollama needs no key. For ollama.com, connect ollama-cloud.');
  }
  loadSecrets(surroundings.environment);
  return describeService(provider, surroundings);
}

export function keyPrompt({ title, keyPage }: Service): string {
  return `Key for ${title}${keyPage ? ` (from ${keyPage})` : ''}:`;
}

/** Returns what to tell the user. The key is not tried, so nothing is sent. */
export async function saveKey(service: Service, key: string, { environment }: ModelSurroundings): Promise<string> {
  if (!isWellFormedKey(key)) {
    throw new Failure('usage', 'That is no key: a key is one word of plain ASCII. Nothing was saved. Copy it again.');
  }
  await storeKey(service.keyVariables[0], key, environment);
  return `Saved the key for ${service.title} in ${secretsPath(environment)}.${overrideNote(service)}`;
}

export async function forgetKey(service: Service, { environment }: ModelSurroundings): Promise<string> {
  const wasStored = await removeKeys(service.keyVariables, environment);
  const outcome = wasStored ? `Removed the key for ${service.title}.` : `No key for ${service.title} was saved.`;
  return outcome + overrideNote(service);
}

function overrideNote({ key }: Service): string {
  return key?.source === 'environment' ? ` ${key.variable} is set, and is used until you unset it.` : '';
}
