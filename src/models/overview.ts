import { Failure } from '../core/failure.js';
import { modelsOf, resolveChoice } from './connect.js';
import { cloudHostOf, listModels } from './ollama/catalog.js';
import { NOT_FOR_CHAT } from './ollama/choose.js';
import { ownServer } from './ollama/connect.js';
import { describeService, type ModelSurroundings, providerNames, usableService, whereKeyIs } from './service.js';

export interface ModelRow {
  provider: string;
  model?: string;
  /** Absent for a model on this machine. */
  destination?: string;
  ready: boolean;
  /** Its size, where its key is from, or what it lacks. */
  note: string;
}

/** Ollama's models, and a row for each other provider. Only Ollama is asked. */
export async function overview(surroundings: ModelSurroundings, signal: AbortSignal): Promise<ModelRow[]> {
  const own = await ollamaRows(surroundings, signal).catch((error) => [faultRow('ollama', error)]);
  const none = { provider: 'ollama', ready: false, note: 'no chat model: run `panemate setup`' };
  return [...(own.length > 0 ? own : [none]), ...serviceRows(surroundings)];
}

/** Asks that provider. */
export async function rowsOf(name: string, surroundings: ModelSurroundings, signal: AbortSignal): Promise<ModelRow[]> {
  const { provider } = resolveChoice({ provider: name }, surroundings.settings);
  if (provider === 'ollama') return ollamaRows(surroundings, signal);
  const service = usableService(provider, surroundings);
  const { destination } = service;
  return (await modelsOf(service, signal))
    .sort()
    .map((model) => ({ provider, model, destination, ready: true, note: '' }));
}

export function serviceRows(surroundings: ModelSurroundings): ModelRow[] {
  const others = providerNames(surroundings.settings).filter((name) => name !== 'ollama');
  return others.map((provider) => {
    try {
      const { model, destination, key, needsKey } = describeService(provider, surroundings);
      const row = { provider, model, destination };
      if (destination && surroundings.settings.offline) return { ...row, ready: false, note: 'offline' };
      if (key) return { ...row, ready: true, note: `key: ${whereKeyIs(key)}` };
      return { ...row, ready: !needsKey, note: needsKey ? 'no key' : '' };
    } catch (error) {
      return faultRow(provider, error);
    }
  });
}

async function ollamaRows({ settings }: ModelSurroundings, signal: AbortSignal): Promise<ModelRow[]> {
  const server = ownServer(settings);
  const host = server.address.isLocal ? undefined : new URL(server.address.url).host;
  const models = (await listModels(server, 'installed', signal)).filter(({ name }) => !NOT_FOR_CHAT.test(name));
  return models.map((listed) => {
    const cloudHost = cloudHostOf(listed);
    const ready = !(cloudHost && settings.offline);
    const size = listed.size && !cloudHost ? `${(listed.size / 1e9).toFixed(1)} GB` : '';
    return {
      provider: 'ollama',
      model: listed.name,
      destination: cloudHost ?? host,
      ready,
      note: ready ? size : 'offline',
    };
  });
}

function faultRow(provider: string, error: unknown): ModelRow {
  if (error instanceof Failure) return { provider, ready: false, note: error.message };
  throw error;
}
