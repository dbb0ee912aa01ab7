import { ApiError, type Content, type GenerateContentResponse, GoogleGenAI, type Part } from '@google/genai';
import { Failure } from '../../core/failure.js';
import type { ReplyDelta } from '../../stream/reply-parser.js';
import type { WireTurn } from '../hosted/history.js';
import {
  BAD_CALL_REASON,
  type Ending,
  keyForSdk,
  type Link,
  type Prompt,
  type Refusal,
  STAND_IN_SIGNATURE,
  withoutWarnings,
} from '../hosted/protocol.js';

export async function* stream(link: Link, prompt: Prompt, ending: Ending): AsyncGenerator<ReplyDelta> {
  const { model, system, turns, tools, maxReplyTokens } = prompt;
  if (!/^\w[\w./-]*$/.test(model) || model.includes('..')) {
    throw new Failure(
      'model_missing',
      `That is no name of a Gemini model. \`panemate models ${link.service.name}\` lists them.`,
    );
  }
  const functionDeclarations = tools.map(({ name, description, parameters }) => {
    return { name, description, parametersJsonSchema: parameters };
  });
  const chunks = await clientFor(link).models.generateContentStream({
    model,
    contents: turns.flatMap(toContents),
    config: {
      systemInstruction: system || undefined,
      tools: tools.length > 0 ? [{ functionDeclarations }] : undefined,
      maxOutputTokens: maxReplyTokens,
    },
  });
  for await (const chunk of chunks) {
    for (const part of chunk.candidates?.[0]?.content?.parts ?? []) {
      const { text, thought, functionCall: call, thoughtSignature } = part;
      if (thoughtSignature && (call || !ending.kept)) ending.kept = thoughtSignature;
      if (call) yield { calls: [{ name: call.name, args: call.args ?? {} }] };
      else if (text) yield thought ? { thinking: text } : { text };
    }
    noteEnding(chunk, ending);
  }
}

export async function listModels(link: Link): Promise<string[]> {
  const { page } = await clientFor(link).models.list({ config: { pageSize: 1000 } });
  const forChat = page.filter(({ supportedActions }) => supportedActions?.includes('generateContent'));
  return forChat.map(({ name = '' }) => name.replace(/^models\//, ''));
}

export function refusalIn(error: unknown): Refusal | undefined {
  return error instanceof ApiError ? { status: error.status, body: error.message.replace(/^[^{]*/, '') } : undefined;
}

function clientFor({ service, fetch }: Link): GoogleGenAI {
  const httpOptions = { baseUrl: service.url.replace(/\/v1beta$/, ''), fetch };
  return withoutWarnings(() => new GoogleGenAI({ apiKey: keyForSdk(service), vertexai: false, httpOptions }));
}

function toContents(turn: WireTurn): Content[] {
  if (turn.role === 'user') {
    const images = (turn.images ?? []).map(({ type, data }) => ({ inlineData: { mimeType: type, data } }));
    return [{ role: 'user', parts: [...images, { text: turn.text }] }];
  }
  const signature = typeof turn.kept === 'string' ? turn.kept : undefined;
  if (turn.calls.length === 0) return [{ role: 'model', parts: [{ text: turn.text, thoughtSignature: signature }] }];
  const calls = turn.calls.map(({ id, name, args }, index): Part => {
    return {
      functionCall: { id, name, args },
      thoughtSignature: index === 0 ? (signature ?? STAND_IN_SIGNATURE) : undefined,
    };
  });
  const results = turn.calls.map(({ id, name, result }) => ({
    functionResponse: { id, name, response: { output: result } },
  }));
  return [
    { role: 'model', parts: turn.text ? [{ text: turn.text }, ...calls] : calls },
    { role: 'user', parts: results },
  ];
}

function noteEnding({ candidates, promptFeedback, usageMetadata }: GenerateContentResponse, ending: Ending): void {
  if (usageMetadata) {
    const { promptTokenCount = 0, candidatesTokenCount = 0, thoughtsTokenCount = 0 } = usageMetadata;
    ending.usage = { promptTokens: promptTokenCount, replyTokens: candidatesTokenCount + thoughtsTokenCount };
  }
  const reason: string | undefined = candidates?.[0]?.finishReason ?? promptFeedback?.blockReason;
  if (!reason || reason === 'FINISH_REASON_UNSPECIFIED') return;
  ending.hasLostCall ||= BAD_CALL_REASON.test(reason);
  // After CONTINUATION the SDK asks for the rest if it can, and the last reason counts.
  if (reason === 'MAX_TOKENS' || reason === 'CONTINUATION') ending.reason = 'length';
  else if (reason === 'STOP' || ending.hasLostCall) ending.reason = 'stop';
  else ending.blockedFor = reason;
}
