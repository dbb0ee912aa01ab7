import type { ChatModel } from '../../core/model.js';
import { connectionFailure, refusalFailure } from '../hosted/faults.js';
import type { Service } from '../service.js';
import type { ModelFacts } from './catalog.js';
import { OllamaModel } from './chat-model.js';
import { OllamaServer } from './server.js';

/** ollama.com, or another server of Ollama's format that `[providers]` names. */
export function serverOf(service: Service): OllamaServer {
  const address = { url: service.url, isLocal: !service.destination };
  return new OllamaServer(address, {
    key: service.key?.value,
    failureOf: (refusal, model) => refusalFailure(service, refusal, model),
    unreachable: (error) => connectionFailure(service, error),
  });
}

/** Asks the server nothing: what it would tell of the model is assumed. */
export function serviceModel(service: Service, name: string, retries: boolean): ChatModel {
  const abilities = { canChat: true, canCallTools: true, canThink: false };
  const facts: ModelFacts = { name, family: '', ...abilities, cloudHost: service.destination };
  const choices = { provider: service.name, window: service.window, think: true, recover: true, retries };
  return new OllamaModel(serverOf(service), facts, choices);
}
