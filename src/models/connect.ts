import type { WireFormat } from '../config/provider-presets.js';
import type { Settings } from '../config/settings-schema.js';
import { Failure } from '../core/failure.js';
import type { ChatModel, ModelChoice } from '../core/model.js';
import { HostedModel } from './hosted/chat-model.js';
import { listHostedModels } from './hosted/listing.js';
import type { Protocol } from './hosted/protocol.js';
import { parseOllamaHost } from './ollama/address.js';
import { cloudHostOf, listModels } from './ollama/catalog.js';
import { NOT_FOR_CHAT } from './ollama/choose.js';
import { connectOllama } from './ollama/connect.js';
import { serverOf, serviceModel } from './ollama/service.js';
import { type ModelSurroundings, refuseIfOffline, type Service, usableService } from './service.js';

const PROTOCOLS: Record<Exclude<WireFormat, 'ollama'>, () => Promise<Protocol>> = {
  gemini: () => import('./gemini/protocol.js'),
  anthropic: () => import('./anthropic/protocol.js'),
  openai: () => import('./openai/protocol.js'),
};

/**
 * A provider and its model come as a pair: a model that is named alone is Ollama's whatever the settings say, and
 * the settings' model is never tried on another provider.
 */
export function resolveChoice(choice: ModelChoice, settings: Settings): ModelChoice & { provider: string } {
  const usual = settings.provider ?? 'ollama';
  const provider = choice.provider ?? (choice.model ? 'ollama' : usual);
  const model = choice.model || (provider === usual ? settings.model : undefined);
  // With OLLAMA_HOST=ollama.com, Ollama is the cloud service: it takes a key, and no model is picked for the user.
  if (provider !== 'ollama' || parseOllamaHost(settings.ollama.host).url !== 'https://ollama.com')
    return { provider, model };
  return { provider: 'ollama-cloud', model };
}

/** Sends nothing to a cloud service. */
export async function connectModel(
  choice: ModelChoice,
  surroundings: ModelSurroundings,
  signal: AbortSignal,
): Promise<ChatModel> {
  const { settings, retries = true } = surroundings;
  const { provider, model } = resolveChoice(choice, settings);
  if (provider === 'ollama') return connectOllama({ ...surroundings, settings: { ...settings, model } }, signal);
  const named = usableService(provider, surroundings);
  const name = model ?? named.model ?? (await firstLocalModel(named, signal));
  // A local Ollama passes its cloud models on, whichever format it is spoken to in.
  const destination = named.destination ?? cloudHostOf({ name });
  if (destination) refuseIfOffline(name, destination, settings);
  const currentService = (): Service => ({ ...usableService(provider, surroundings), destination });
  if (named.format === 'ollama') return serviceModel(currentService, name, retries);
  return new HostedModel({ currentService, model: name, retries, loadProtocol: PROTOCOLS[named.format] });
}

/** Who `above_my_paygrade` asks. Throws a `Failure` with the cure when nobody can be asked. */
export function escalationChoice(surroundings: ModelSurroundings): ModelChoice {
  const { provider, model } = surroundings.settings.escalation;
  if (provider === 'ollama') return { provider, model };
  const service = usableService(provider, surroundings);
  return { provider, model: model ?? service.model };
}

/** Who takes over when the main model fails, if the settings name anyone. */
export function fallbackChoice({ settings }: ModelSurroundings): ModelChoice | undefined {
  const { provider, model } = settings.fallback;
  return provider || model ? { provider, model } : undefined;
}

/** Asks the service for its chat models. */
export async function modelsOf(service: Service, signal: AbortSignal): Promise<string[]> {
  const { format } = service;
  const names =
    format === 'ollama'
      ? (await listModels(serverOf(service), 'installed', signal)).map(({ name }) => name)
      : await listHostedModels(service, await PROTOCOLS[format](), signal);
  return names.filter((name) => !NOT_FOR_CHAT.test(name));
}

/** llama.cpp serves one model, whose name nobody should have to look up. */
async function firstLocalModel(service: Service, signal: AbortSignal): Promise<string> {
  const names = service.destination ? [] : await modelsOf(service, signal);
  const first = names.find((name) => !cloudHostOf({ name }));
  if (first) return first;
  throw new Failure('model_missing', `No model is named for ${service.title}.`, {
    cure: `Give one with --model, or set \`providers.${service.name}.model\` in config.toml.`,
  });
}
