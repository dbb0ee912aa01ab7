import { type Fields, isFields, parseJson } from '../../stream/json-value.js';
import type { ReplyDelta } from '../../stream/reply-parser.js';
import { addArguments, callOf, type OpenCall } from '../hosted/streamed-call.js';

/** A chunk's `delta`, with the fields that compatible servers have added. */
export interface WireDelta {
  content?: unknown;
  refusal?: string | null;
  reasoning?: string | null;
  reasoning_content?: string | null;
  reasoning_details?: Fields[] | null;
  tool_calls?: WireCall[] | null;
}

interface WireCall {
  index?: number;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown };
  /** Holds Gemini's thought signature, on the first call of a reply. */
  extra_content?: Fields | null;
}

/** Gathers the parts of a reply that are only of use whole. */
export class ReplyDraft {
  readonly #calls: (OpenCall & Pick<WireCall, 'index' | 'id'>)[] = [];
  readonly #details: Fields[] = [];
  #reasoning = '';
  #extra: WireCall['extra_content'];

  read(delta: WireDelta): ReplyDelta {
    for (const call of delta.tool_calls ?? []) this.#addToCall(call);
    for (const detail of delta.reasoning_details ?? []) this.#addDetail(detail);
    this.#reasoning += delta.reasoning_content ?? '';
    const thinking = delta.reasoning_content || delta.reasoning || textOf(delta.content, 'thinking');
    return { text: textOf(delta.content, 'text') + (delta.refusal ?? ''), thinking };
  }

  get calls(): ReplyDelta['calls'] {
    return this.#calls.map(callOf);
  }

  /** OpenRouter wants `reasoning_details` back with the calls, Gemini `extra_content`, and DeepSeek's kind `reasoning_content`. */
  get kept(): Fields | undefined {
    if (this.#calls.length === 0) return undefined;
    if (this.#details.length > 0) return { reasoning_details: this.#details };
    if (this.#extra) return { extra_content: this.#extra };
    return this.#reasoning ? { reasoning_content: this.#reasoning } : undefined;
  }

  /** Some servers give every call index 0, or no index and no id, and some repeat the id and name on each piece. */
  #addToCall({ index, id, extra_content, function: { name, arguments: args } = {} }: WireCall): void {
    let call = this.#calls.findLast((open) => index === undefined || open.index === index);
    this.#extra ??= extra_content;
    if (!call || (name && call.name && (id ? id !== call.id : opensAnother(call, args)))) {
      call = { index, id, name: '', json: '' };
      this.#calls.push(call);
    }
    call.name ||= name ?? '';
    if (typeof args === 'string') addArguments(call, args);
    else call.whole ??= args;
  }

  #addDetail(detail: Fields): void {
    const last = this.#details.at(-1);
    if (detail.type !== 'reasoning.text' || last?.type !== detail.type || last.index !== detail.index) {
      this.#details.push({ ...detail });
      return;
    }
    last.text = `${last.text ?? ''}${detail.text ?? ''}`;
    last.signature ||= detail.signature;
  }
}

function opensAnother({ json }: OpenCall, args: unknown): boolean {
  return typeof args === 'string' && args.startsWith('{') && json.endsWith('}') && isFields(parseJson(json));
}

/** Mistral's reasoning models send a list of typed parts in place of a string. */
function textOf(content: unknown, type: 'text' | 'thinking'): string {
  if (typeof content === 'string') return type === 'text' ? content : '';
  if (!Array.isArray(content)) return '';
  return content.map((part) => (isFields(part) && part.type === type ? textOf(part[type], 'text') : '')).join('');
}
