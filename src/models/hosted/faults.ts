import { codeOf, Failure } from '../../core/failure.js';
import { proxyAdvice, proxyRefusalIn } from '../../outbound/proxy.js';
import { isFields, parseJson } from '../../stream/json-value.js';
import { isToolParserError } from '../../stream/ollama-stream.js';
import { NETWORK_CAUSES, OVERFLOW, quoted } from '../fault-words.js';
import { RetryableFailure, retryAfterMs } from '../retries.js';
import { howToSetKey, type Service, whereKeyIs } from '../service.js';
import type { Refusal } from './protocol.js';

const SWITCH = 'switch with /model or --provider';

/** Gemini answers a bad key with 400, and NVIDIA with 403. */
const BAD_KEY = /API_KEY_INVALID|API key (?:not valid|expired|was reported)|Authorization failed/i;
/** Waiting a minute cures none of these, although most come as 429. */
const NO_QUOTA =
  /insufficient_quota|PerDay|per-day|limit: 0\b|credit balance|credits are depleted|(?:usage|spend(?:ing)?) (?:limit|cap)/i;
/** NVIDIA lists models that an account cannot use, and OpenRouter some that no provider serves. */
const UNKNOWN_MODEL =
  /model_not_found|invalid.model|not a valid model|unknown model|not found for account|no (?:endpoints|allowed providers) (?:found|(?:are )?available)/i;
/** LM Studio's words for a URL without its /v1. */
const WRONG_PATH = /unexpected endpoint or method/i;
const BLOCKED = /content_(?:filter|policy)|requires moderation/i;

export function refusalFailure(service: Service, refusal: Refusal, model?: string): Failure {
  const { name, title, key } = service;
  const { status, body } = refusal;
  if (status === 401 || (status < 429 && BAD_KEY.test(body))) {
    // Its own words are left out: some vendors quote a part of the key.
    const fault = key ? `${title} refused the key, ${whereKeyIs(key)}` : `${title} wants a key`;
    return new Failure('failed', `${fault}. ${howToSetKey(service)}`);
  }
  const reason = quoted(withoutKey(reasonIn(body) + detailIn(body), service));
  const answer = `(HTTP ${status}${reason ? `: ${reason}` : ''})`;
  // OpenRouter names a wait when the credit is only held for requests that still run.
  const isLimited = status === 429 || (status === 402 && Boolean(refusal.retryAfter));
  if (status === 402 ? !isLimited : status < 500 && NO_QUOTA.test(body)) {
    return new Failure(
      'failed',
      `${title} has no quota left for this key ${answer}. Add credit, wait for it to renew, or ${SWITCH}.`,
    );
  }
  if (status === 413 || (!isLimited && OVERFLOW.test(body))) {
    return new Failure(
      'context_overflow',
      `The conversation does not fit the model's window. Start a new one, or set \`providers.${name}.window\` in config.toml to its true size.`,
    );
  }
  if (isToolParserError(reason)) {
    return new Failure('call_unreadable', `${title} could not read the model's tool call. Ask again, or ${SWITCH}.`);
  }
  if (isLimited || status === 408 || status >= 500) {
    const brief = isLimited ? `${title} is limiting requests` : `${title} is failing or overloaded`;
    return new RetryableFailure(`${brief} ${answer}. Ask again later, or ${SWITCH}.`, brief, waitAskedFor(refusal));
  }
  if (BLOCKED.test(body)) return blocked(service, reason);
  const isGone = status === 404 || status === 410;
  if (model && (UNKNOWN_MODEL.test(body) || (isGone && /\bmodel/i.test(reason)))) {
    return new Failure(
      'model_missing',
      `${title} has no model ${model} for you ${answer}. \`panemate models ${name}\` lists those it has.`,
    );
  }
  if (WRONG_PATH.test(body)) return notThisService(service);
  if (isGone || status === 405 || status < 400) return notThisService(service, status);
  const cure = status === 403 ? 'Check what the key may use, and from where' : 'Start a new conversation';
  return new Failure('failed', `${title} refused the request ${answer}. ${cure}, or ${SWITCH}.`);
}

export function blocked({ title }: Service, reason: string): Failure {
  return new Failure('failed', `${title} blocked the reply (${quoted(reason)}). Ask in other words, or ${SWITCH}.`);
}

export function replyCut({ title }: Service): Failure {
  return new Failure('reply_cut', `The reply from ${title} stopped before its end. Ask again.`);
}

export function notThisService({ url, urlSetting, format }: Service, status?: number): Failure {
  const hint = format === 'openai' ? ', which usually ends in /v1' : '';
  return new Failure(
    'failed',
    `What answers at ${url} does not speak the ${format} format${status ? ` (HTTP ${status})` : ''}. Check ${urlSetting}${hint}.`,
  );
}

export function connectionFailure({ title, url, urlSetting, destination }: Service, error: unknown): Failure {
  const code = codeOf(error instanceof Error && error.cause ? error.cause : error) ?? '';
  const cause = proxyRefusalIn(error) ?? NETWORK_CAUSES[code] ?? `the connection failed${code && ` (${code})`}`;
  const localCure =
    code === 'UND_ERR_HEADERS_TIMEOUT'
      ? 'Send less at once, or use a smaller model'
      : `Start that server, or correct ${urlSetting}`;
  const cure = destination ? `Check the network and ${urlSetting}` : localCure;
  return new Failure('unreachable', `Cannot reach ${title} at ${url}: ${cause}. ${cure}.${proxyAdvice(new URL(url))}`);
}

export function withoutKey(text: string, { key }: Service): string {
  return key ? text.replaceAll(key.value, '[key]') : text;
}

/** Vendors nest their sentence in different ways. A proxy's HTML page says nothing that the status does not. */
function reasonIn(body: string): string {
  let found = parseJson(body) ?? (body.trimStart().startsWith('<') ? '' : body);
  while (Array.isArray(found) || isFields(found)) {
    found = Array.isArray(found) ? found[0] : (found.error ?? found.message ?? found.detail ?? found.msg);
  }
  return typeof found === 'string' ? found : '';
}

/** OpenRouter's own sentence is a stock one. What the provider behind it said is in `metadata`. */
function detailIn(body: string): string {
  const found = parseJson(body);
  const metadata = isFields(found) && isFields(found.error) ? found.error.metadata : undefined;
  if (!isFields(metadata)) return '';
  const { provider_name: provider, raw, reasons } = metadata;
  const said = Array.isArray(reasons)
    ? reasons.join(', ')
    : reasonIn(isFields(raw) ? JSON.stringify(raw) : String(raw ?? ''));
  const detail = [provider, said].filter((part) => part && typeof part === 'string').join(': ');
  return detail && `; ${detail}`;
}

/** Gemini names its wait in the body. */
function waitAskedFor({ retryAfter, body }: Refusal): number | undefined {
  return retryAfterMs(retryAfter) ?? retryAfterMs(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]);
}
