import { request as httpRequest, type ServerResponse } from 'node:http';
import { parseOllamaHost } from '../../src/models/ollama/address.js';
import { type Bench, Skipped } from '../report.js';
import type { ChatBody } from './server.js';

export interface Reading {
  ms: number;
  /** Cached ones included. */
  tokens: number;
}

/** The developer's own server, which must be on this machine and have the model. */
export class RealOllama {
  readonly url: string;
  readonly model: string;

  static async find({ model }: Bench): Promise<RealOllama> {
    if (!model) throw new Skipped('Name a model with --model.');
    const { url, isLocal } = parseOllamaHost(process.env.OLLAMA_HOST);
    if (!isLocal) throw new Error('OLLAMA_HOST must be on this machine.');
    const ollama = new RealOllama(url, model);
    const { remote_host } = await ollama.post<{ remote_host?: string }>('/api/show', { model });
    if (remote_host) throw new Error(`${model} is a cloud model. Name a local one.`);
    return ollama;
  }

  private constructor(url: string, model: string) {
    this.url = url;
    this.model = model;
  }

  async post<Reply>(path: string, body?: object): Promise<Reply> {
    const sent = body && { method: 'POST', body: JSON.stringify(body) };
    const response = await fetch(this.url + path, sent).catch(() => {
      throw new Error(`No Ollama answers at ${this.url}. Start it, or set OLLAMA_HOST.`);
    });
    if (!response.ok) throw new Error(`Ollama refused ${path}: ${await response.text()}`);
    return (await response.json()) as Reply;
  }

  /** Has the model read a prompt, and tells how long Ollama says that took. */
  async read(body: ChatBody): Promise<Reading> {
    const request = { model: this.model, ...body, stream: false, options: { ...body.options, num_predict: 1 } };
    const reply = await this.post<{ prompt_eval_duration: number; prompt_eval_count: number }>('/api/chat', request);
    return { ms: reply.prompt_eval_duration / 1e6, tokens: reply.prompt_eval_count };
  }

  /** Pushes the last prompt out of Ollama's cache. The options stay, since others would load the model again. */
  async forget(body: ChatBody): Promise<void> {
    await this.read({ ...body, tools: undefined, messages: [{ role: 'system', content: '0' }, userSays('1')] });
  }

  /** Loads the model as a peer wants it, and leaves only that request's system prompt and tools in the cache. */
  async prime({ messages, tools }: ChatBody): Promise<void> {
    const greeting = [...messages.filter(({ role }) => role === 'system'), userSays('Hello')];
    await this.post('/v1/chat/completions', { model: this.model, tools, messages: greeting, max_tokens: 1 });
  }

  /** Passes a request on and its reply back. A caller that hangs up does so on Ollama too. */
  relay(method: string | undefined, path: string, body: string, response: ServerResponse): void {
    const passed = httpRequest(this.url + path, { method, agent: false }, (reply) => {
      response.writeHead(reply.statusCode ?? 502, { 'content-type': reply.headers['content-type'] ?? '' });
      reply.on('error', () => response.destroy()).pipe(response);
    });
    passed.on('error', () => response.destroy()).end(body);
    response.on('close', () => passed.destroy());
  }
}

export const userSays = (content: string): ChatBody['messages'][number] => ({ role: 'user', content });
