import { Failure } from '../../core/failure.js';
import type { ChatModel, ChatRequest, ModelEvent } from '../../core/model.js';
import { connectionFailure, refusalFailure, replyCut, withoutKey } from '../hosted/faults.js';
import type { Service } from '../service.js';
import { isLikelyToSee } from '../sight.js';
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

/** Asks the server nothing: what it would tell of the model is assumed. The key is looked up for each request. */
export function serviceModel(currentService: () => Service, name: string, retries: boolean): ChatModel {
  const { name: provider, window, destination, mayRelay, canSee = isLikelyToSee(name) } = currentService();
  const abilities = { canChat: true, canCallTools: true, canThink: false };
  const facts: ModelFacts = { name, family: '', ...abilities, cloudHost: destination };
  const choices = { window, think: true, recover: true, retries };
  async function* chat(request: ChatRequest, signal: AbortSignal): AsyncGenerator<ModelEvent> {
    const service = currentService();
    try {
      yield* new OllamaModel(serverOf(service), facts, choices).chat(request, signal);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      throw error.kind === 'reply_cut'
        ? replyCut(service)
        : new Failure(error.kind, withoutKey(error.message, service));
    }
  }
  return { provider, name, contextWindow: window, destination, mayRelay, canSee, chat };
}
