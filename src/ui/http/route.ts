import { finished } from 'node:stream/promises';
import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import * as z from 'zod';
import type { Host } from '../../core/hosting.js';
import { sizeInWords } from '../../core/quantities.js';
import type { Credentials } from './credentials.js';
import { LIMITS } from './limits.js';
import { Refusal } from './refusal.js';
import type { ServedSession } from './served-session.js';
import type { Sessions } from './sessions.js';

const DISCARD_MS = 2000;

export type Exchange = Context<{ Bindings: HttpBindings }>;

/** What the routes of one server share. */
export interface Site {
  host: Host;
  home: string;
  sessions: Sessions;
  credentials: Credentials;
  streams: number;
}

interface Call<Input> {
  input: Input;
  site: Site;
  exchange: Exchange;
  /** The session that the path names. */
  served: ServedSession;
}

export interface Route<Input = unknown> {
  method: 'get' | 'post' | 'delete';
  /** Under /api. */
  path: string;
  summary: string;
  /** The body of a POST, or else the query. */
  input?: z.ZodType<Input>;
  /** Absent for a stream of events. */
  output?: z.ZodType;
  /** Beside those that any route has. */
  refusals?: Record<number, string>;
  /** Returns what is sent as JSON, or a whole `Response`. */
  handle(call: Call<Input>): object | Promise<object>;
}

export const route = <Input>(definition: Route<Input>): Route => definition;

export async function answer(
  { method, path, input: schema, handle }: Route,
  site: Site,
  exchange: Exchange,
): Promise<Response> {
  const served = path.startsWith('/sessions/:id') ? site.sessions.find(exchange.req.param('id') ?? '') : undefined;
  const input = schema && checked(schema, method === 'post' ? await bodyOf(exchange) : exchange.req.query());
  const result = await handle({ input, site, exchange, served: served as ServedSession });
  return result instanceof Response ? result : exchange.json(result);
}

/** Whatever its content type: `curl -d` names another, and no form of another site can send the token. */
async function bodyOf(exchange: Exchange): Promise<unknown> {
  const text = new TextDecoder().decode(await bytesOf(exchange));
  try {
    return text.trim() ? JSON.parse(text) : {};
  } catch {
    throw new Refusal(400, 'It is not JSON.', 'body');
  }
}

async function bytesOf({ env: { incoming, outgoing } }: Exchange): Promise<Buffer> {
  const parts: Buffer[] = [];
  let size = 0;
  if (Number(incoming.headers['content-length'] ?? 0) <= LIMITS.bodyBytes) {
    for await (const part of incoming.iterator({ destroyOnReturn: false })) {
      size += part.length;
      if (size > LIMITS.bodyBytes) break;
      parts.push(part);
    }
    if (size <= LIMITS.bodyBytes) return Buffer.concat(parts);
  }
  incoming.resume();
  // A connection that is closed under a client which still sends would lose the refusal.
  if (!outgoing.shouldKeepAlive) await finished(incoming, { signal: AbortSignal.timeout(DISCARD_MS) }).catch(() => {});
  throw new Refusal(413, `It may have ${sizeInWords(LIMITS.bodyBytes)} at most.`, 'body');
}

export function checked<Input>(schema: z.ZodType<Input>, given: unknown): Input {
  const result = schema.safeParse(given, { reportInput: true });
  if (result.success) return result.data;
  const issue = result.error.issues[0] as z.core.$ZodIssue;
  if (issue.code === 'unrecognized_keys')
    throw new Refusal(400, 'There is no such field.', [...issue.path, issue.keys[0]?.slice(0, 100)].join('.'));
  throw new Refusal(400, issue.input === undefined ? 'It is missing.' : issue.message, issue.path.join('.') || 'body');
}

export const OK = z.object({});
