import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { setTimeout as pause } from 'node:timers/promises';
import { messageOf } from '../core/failure.js';
import type { OllamaAddress } from '../models/ollama/address.js';
import { type HttpReply, request } from '../outbound/http.js';
import { isFields, parseJson } from '../stream/json-value.js';
import type { ReplyCache, StoredReply } from './reply-cache.js';

/** A client that stopped reading at this point last time will do so again within this time. */
const HANG_UP_MS = 1000;
/** For a prompt whose reply was not read up to its counts. */
const BYTES_PER_TOKEN = 4;

export interface Traffic {
  /** Read and written. */
  tokens: number;
  /** What the replies from the cache once took. */
  savedMs: number;
  /** The server has failed, which says nothing about the model. */
  outage?: string;
}

/** Stands on loopback between the code under test and Ollama, to count its chats and to answer them from a cache. */
export class Relay {
  private readonly server: Server;
  private readonly upstream: OllamaAddress;
  private readonly cache: ReplyCache | undefined;
  private readonly pending = new Set<Promise<unknown>>();
  private traffic: Traffic = { tokens: 0, savedMs: 0 };

  static async open(upstream: OllamaAddress, cache?: ReplyCache): Promise<Relay> {
    const relay = new Relay(upstream, cache);
    await once(relay.server.listen(0, '127.0.0.1'), 'listening');
    return relay;
  }

  private constructor(upstream: OllamaAddress, cache: ReplyCache | undefined) {
    this.upstream = upstream;
    this.cache = cache;
    this.server = createServer((incoming, response) => {
      const work = this.serve(incoming, response).catch((error) => {
        if (!response.destroyed) this.traffic.outage = messageOf(error);
        if (response.headersSent) response.destroy();
        else response.writeHead(502).end(JSON.stringify({ error: `${upstream.url}: ${messageOf(error)}` }));
      });
      this.pending.add(work);
      void work.then(() => this.pending.delete(work));
    });
  }

  get host(): string {
    return `127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Since it was last asked. */
  async takeTraffic(): Promise<Traffic> {
    await Promise.all(this.pending);
    const { traffic } = this;
    this.traffic = { tokens: 0, savedMs: 0 };
    return traffic;
  }

  async close(): Promise<void> {
    this.server.close().closeAllConnections();
    await Promise.all(this.pending);
  }

  private async serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const gone = new AbortController();
    response.on('close', () => gone.abort());
    const body = await text(incoming);
    const { url, auth } = this.upstream;
    const forward = (): Promise<HttpReply> =>
      request(new URL(url + incoming.url), {
        method: incoming.method,
        headers: auth ? { authorization: `Basic ${Buffer.from(auth).toString('base64')}` } : {},
        body: body || undefined,
        signal: gone.signal,
      });
    // A chat with no messages only loads the model.
    if (incoming.url !== '/api/chat' || body.includes('"messages":[]')) {
      const reply = await forward();
      return pipeline(reply.body, response.writeHead(reply.status));
    }
    const reply = await this.chat(body, forward, response, gone.signal);
    const counts = parseJson(reply.lines.at(-1) ?? '');
    this.traffic.tokens +=
      isFields(counts) && counts.done
        ? Number(counts.prompt_eval_count ?? 0) + Number(counts.eval_count ?? 0)
        : Math.round(body.length / BYTES_PER_TOKEN) + reply.lines.length;
    response.end();
  }

  private async chat(
    body: string,
    forward: () => Promise<HttpReply>,
    response: ServerResponse,
    gone: AbortSignal,
  ): Promise<StoredReply> {
    const stored = await this.cache?.read(body);
    if (stored) {
      response.write(stored.lines.map((line) => `${line}\n`).join(''));
      if (stored.isWhole || (await pause(HANG_UP_MS, false, { signal: gone }).catch(() => true))) {
        this.traffic.savedMs += stored.ms;
        return stored;
      }
    }
    const started = performance.now();
    const { status, body: stream } = await forward();
    if (!stored) response.writeHead(status);
    const lines: string[] = [];
    try {
      for await (const line of createInterface({ input: stream })) {
        // With its seed, the model writes the stored start again.
        if (lines.push(line) > (stored?.lines.length ?? 0)) response.write(`${line}\n`);
      }
    } catch (error) {
      if (!gone.aborted) throw error;
    }
    const last = parseJson(lines.at(-1) ?? '');
    const reply = { lines, isWhole: isFields(last) && last.done === true, ms: Math.round(performance.now() - started) };
    if (status >= 500) this.traffic.outage = isFields(last) ? String(last.error) : `HTTP ${status}`;
    const isUsable = status === 200 && isFields(last) && !last.error && lines.length >= (stored?.lines.length ?? 0);
    if (isUsable) await this.cache?.write(body, reply);
    return reply;
  }
}
