import { Failure } from '../../core/failure.js';
import type { Service } from '../service.js';
import { Exchange } from './exchange.js';
import type { Protocol } from './protocol.js';

const LISTING_MS = 20_000;

export async function listHostedModels(service: Service, protocol: Protocol, signal: AbortSignal): Promise<string[]> {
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
