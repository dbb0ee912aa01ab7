import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterRow } from './clean-up.js';
import { Arrivals } from './wait.js';

export interface ChatBody {
  messages: { role: string; content: unknown }[];
  tools?: unknown[];
  shift?: boolean;
  options?: { num_predict?: number; num_ctx?: number };
}

export interface Chat {
  /** When the whole request had arrived. */
  at: number;
  path: string;
  body: ChatBody;
  response: ServerResponse;
}

type Handler = (request: IncomingMessage, body: string, response: ServerResponse) => void;

export async function serve(handle: Handler): Promise<string> {
  const server = createServer(async (request, response) => {
    const parts = await request.toArray().catch(() => undefined);
    if (parts) handle(request, Buffer.concat(parts).toString(), response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterRow(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export function isWarmUp({ messages, options }: ChatBody): boolean {
  return messages.length === 0 || (options?.num_predict ?? 2) <= 1;
}

export function writeChunk(response: ServerResponse, message: object, rest: object = { done: false }): void {
  response.write(`${JSON.stringify({ message: { role: 'assistant', content: '', ...message }, ...rest })}\n`);
}

export function endReply(response: ServerResponse, message: object = {}): void {
  writeChunk(response, message);
  writeChunk(response, {}, { done: true, done_reason: 'stop' });
  response.end();
}

export function proposal(command: string): object {
  return { tool_calls: [{ function: { name: 'run_command', arguments: { command } } }] };
}

const MODEL = { name: 'scripted:1b', size: 1e9, details: { family: 'llama' } };
const FACTS: Record<string, object> = {
  '/api/version': { version: '0.24.0' },
  '/api/tags': { models: [MODEL] },
  '/api/ps': { models: [MODEL] },
  '/api/show': {
    capabilities: ['completion', 'tools'],
    details: MODEL.details,
    model_info: { 'general.architecture': 'llama', 'llama.context_length': 2 ** 24 },
  },
};

/** An Ollama with no model behind it, so that only panemate is timed. The caller answers each of `chats`. */
export async function scriptedOllama(): Promise<{ env: { OLLAMA_HOST: string }; chats: Arrivals<Chat> }> {
  const chats = new Arrivals<Chat>('a request to the model');
  const url = await serve(({ url: path = '' }, text, response) => {
    const at = performance.now();
    if (path !== '/api/chat') return void response.end(JSON.stringify(FACTS[path]));
    const body: ChatBody = JSON.parse(text);
    if (isWarmUp(body)) endReply(response);
    else chats.add({ at, path, body, response });
  });
  return { env: { OLLAMA_HOST: url }, chats };
}

/** The next request of a program. If the program fails first, that is the error. */
export function nextChat(chats: Arrivals<Chat>, running: Promise<unknown>): Promise<Chat> {
  const chat = chats.next();
  return Promise.race([chat, running.then(() => chat)]);
}
