import OpenAI from 'openai';
import type { ReplyDelta } from '../../stream/reply-parser.js';
import { type Ending, keyForSdk, type Link, type Prompt, type Refusal } from '../hosted/protocol.js';
import { ReplyDraft } from './reply.js';
import { toBody } from './request.js';

export async function* stream(link: Link, prompt: Prompt, ending: Ending): AsyncGenerator<ReplyDelta> {
  const chunks = await clientFor(link).chat.completions.create(toBody(prompt, link.service));
  const draft = new ReplyDraft();
  for await (const { choices, usage } of chunks) {
    if (usage) ending.usage = { promptTokens: usage.prompt_tokens ?? 0, replyTokens: usage.completion_tokens ?? 0 };
    const { delta, finish_reason } = choices?.[0] ?? {};
    if (delta) yield draft.read(delta);
    const reason: string = finish_reason ?? '';
    if (reason === 'content_filter') ending.blockedFor = reason;
    else if (reason === 'error' || reason === 'abort') return;
    else if (reason) ending.reason = reason.includes('length') ? 'length' : 'stop';
  }
  yield { calls: draft.calls };
  ending.kept = draft.kept;
}

export async function listModels(link: Link): Promise<string[]> {
  return (await clientFor(link).models.list()).data.map(({ id }) => id);
}

export function refusalIn(error: unknown): Refusal | undefined {
  if (!(error instanceof OpenAI.APIError) || !error.error) return undefined;
  const code = Number(error.code);
  return { status: code >= 400 && code < 600 ? code : 500, body: JSON.stringify({ error: error.error }) };
}

function clientFor({ service, fetch }: Link): OpenAI {
  return new OpenAI({ apiKey: keyForSdk(service), baseURL: service.url, fetch, maxRetries: 0, logLevel: 'off' });
}
