import OpenAI from 'openai';
import type { ReplyDelta } from '../../stream/reply-parser.js';
import {
  BAD_CALL_REASON,
  type Ending,
  keyForSdk,
  type Link,
  lateRefusal,
  type Prompt,
  type Refusal,
} from '../hosted/protocol.js';
import { ReplyDraft, type WireDelta } from './reply.js';
import { toBody } from './request.js';

/** From OpenRouter, vLLM and DeepSeek. */
const BROKEN_OFF = ['error', 'abort', 'insufficient_system_resource'];

interface WireChoice {
  delta?: WireDelta;
  /** Gemini adds its own reason, as in `content_filter: SAFETY`. */
  finish_reason?: string | null;
  /** That of the provider behind OpenRouter. */
  native_finish_reason?: string | null;
}

export async function* stream(link: Link, prompt: Prompt, ending: Ending): AsyncGenerator<ReplyDelta> {
  const chunks = await clientFor(link).chat.completions.create(toBody(prompt, link.service));
  const draft = new ReplyDraft();
  for await (const { choices, usage } of chunks) {
    if (usage) ending.usage = { promptTokens: usage.prompt_tokens ?? 0, replyTokens: usage.completion_tokens ?? 0 };
    const choice: WireChoice = choices?.[0] ?? {};
    if (choice.delta) yield draft.read(choice.delta);
    const reason = choice.finish_reason ?? '';
    if (BAD_CALL_REASON.test(`${reason} ${choice.native_finish_reason}`)) {
      Object.assign(ending, { reason: 'stop', hasLostCall: true });
    } else if (reason.startsWith('content_filter')) ending.blockedFor = reason;
    else if (BROKEN_OFF.includes(reason)) return;
    else if (reason) ending.reason = reason.includes('length') ? 'length' : 'stop';
  }
  yield { calls: draft.calls };
  ending.kept = draft.kept;
}

export async function listModels(link: Link): Promise<string[]> {
  return (await clientFor(link).models.list()).data.map(({ id }) => id);
}

export function refusalIn(error: unknown): Refusal | undefined {
  return error instanceof OpenAI.APIError && error.error ? lateRefusal(error.error, 500) : undefined;
}

function clientFor({ service, fetch }: Link): OpenAI {
  return new OpenAI({ apiKey: keyForSdk(service), baseURL: service.url, fetch, maxRetries: 0, logLevel: 'off' });
}
