import type { WireFormat } from '../../config/provider-presets.js';
import { Failure } from '../../core/failure.js';
import type { ChatModel } from '../../core/model.js';
import type { Service } from '../service.js';
import { HostedModel } from './chat-model.js';
import { Exchange } from './exchange.js';
import type { Protocol } from './protocol.js';

const LISTING_MS = 20_000;

export type HostedService = Service & { format: Exclude<WireFormat, 'ollama'> };

const PROTOCOLS: Record<HostedService['format'], () => Promise<Protocol>> = {
  gemini: () => import('../gemini/protocol.js'),
  anthropic: () => import('../anthropic/protocol.js'),
  openai: () => import('../openai/protocol.js'),
};

/** Sends nothing, and loads no SDK. */
export function hostedModel(service: HostedService, model: string, retries: boolean): ChatModel {
  return new HostedModel({ service, model, retries, loadProtocol: PROTOCOLS[service.format] });
}

export async function listHostedModels(service: HostedService, signal: AbortSignal): Promise<string[]> {
  const protocol = await PROTOCOLS[service.format]();
  const exchange = new Exchange(service, signal);
  const timer = setTimeout(exchange.close, LISTING_MS);
  try {
    return (await protocol.listModels(exchange)).filter((name) => typeof name === 'string');
  } catch (error) {
    if (signal.aborted || !exchange.signal.aborted) throw exchange.explain(error, protocol);
    throw new Failure(
      'unreachable',
      `${service.title} at ${service.url} does not answer. Check ${service.urlSetting}.`,
    );
  } finally {
    clearTimeout(timer);
    exchange.close();
  }
}
