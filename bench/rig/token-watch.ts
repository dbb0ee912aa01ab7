import { request as httpRequest } from 'node:http';
import { setTimeout as pause } from 'node:timers/promises';
import type { RealOllama } from './real-ollama.js';
import { type ChatBody, endReply, isWarmUp, serve } from './server.js';
import { Arrivals } from './wait.js';

export interface FirstToken {
  at: number;
  body: ChatBody;
  /** What Ollama said in place of a reply. */
  refusal?: string;
}

const CHAT_PATHS = ['/api/chat', '/v1/chat/completions'];

/** Stands between every contender and Ollama, so that one clock times them all. Each reply ends at its first token. */
export class TokenWatch {
  readonly tokens = new Arrivals<FirstToken>('a first token');
  readonly warmUps = new Arrivals<void>('a warm-up to end');
  /** Answer at once, without the model. */
  isRehearsal = false;
  /** What stands for the rest of each reply. */
  reply = 'Done.';
  url = '';
  private reading = 0;

  static async before(ollama: RealOllama): Promise<TokenWatch> {
    const watch = new TokenWatch();
    watch.url = await serve(({ method, url: path = '' }, text, response) => {
      if (!path.startsWith('/')) return void response.writeHead(403).end();
      if (!CHAT_PATHS.includes(path)) return ollama.relay(method, path, text, response);
      const body: ChatBody = JSON.parse(text);
      if (isWarmUp(body)) {
        watch.reading++;
        response.on('finish', () => watch.warmUps.add()).on('close', () => watch.reading--);
        return ollama.relay(method, path, text, response);
      }
      const finish = (refusal?: string): void => {
        watch.tokens.add({ at: performance.now(), body, refusal });
        if (path === '/api/chat') endReply(response, { content: watch.reply });
        else response.writeHead(200, { 'content-type': 'text/event-stream' }).end(OPENAI_REPLY);
      };
      if (watch.isRehearsal) return finish();
      const passed = httpRequest(ollama.url + path, { method, agent: false }, (reply) => {
        reply
          .on('error', () => {})
          .once('data', (piece) => {
            finish(reply.statusCode === 200 ? undefined : String(piece));
            passed.destroy();
          });
      });
      passed.on('error', (error) => response.writableEnded || finish(error.message)).end(text);
    });
    return watch;
  }

  /** Until no warm-up has been under way for a second. */
  async untilIdle(): Promise<void> {
    for (let calm = 0; calm < 10; calm = this.reading > 0 ? 0 : calm + 1) await pause(100);
  }

  async next(): Promise<FirstToken> {
    const token = await this.tokens.next();
    if (token.refusal) throw new Error(`Ollama refused a request: ${token.refusal}`);
    return token;
  }
}

const OPENAI_REPLY = [
  { choices: [{ index: 0, delta: { role: 'assistant', content: 'Done.' }, finish_reason: null }] },
  { choices: [{ index: 0, delta: {}, finish_reason: 'stop' }] },
  { choices: [], usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 } },
]
  .map((chunk) => `data: ${JSON.stringify({ id: '1', object: 'chat.completion.chunk', model: 'any', ...chunk })}\n\n`)
  .concat('data: [DONE]\n\n')
  .join('');
