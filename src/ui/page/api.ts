import { Watched } from './watched.js';

/** `localStorage` belongs to one port, where a cookie would go to all of them. */
const KEY = 'panemate.key';
const RETRY_MS = 1000;

export const connection = new Watched<'connecting' | 'online' | 'offline' | 'signed-out'>('connecting');
let retry: ReturnType<typeof setTimeout> | undefined;

export class ApiError extends Error {
  /** 0 when nothing answered. */
  readonly status: number;
  readonly field: string | undefined;

  constructor(status: number, { error, field }: { error: string; field?: string }) {
    super(error);
    [this.status, this.field] = [status, field];
  }
}

/** Whether the server took that token, or that code of a link. */
export async function signIn(credential: string): Promise<boolean> {
  try {
    const response = await fetch('/api/sign-in', {
      method: 'POST',
      headers: { authorization: `Bearer ${credential}` },
    });
    if (response.ok) localStorage.setItem(KEY, (await response.json()).key);
    return response.ok;
  } catch {
    return false;
  } finally {
    await connect();
  }
}

export function signOut(): void {
  localStorage.removeItem(KEY);
  sessionStorage.clear();
  connection.set('signed-out');
}

/** While panemate is down, any program can take its port. So the key is sent only to one that proves it made the key. */
export async function connect(): Promise<void> {
  clearTimeout(retry);
  const key = localStorage.getItem(KEY);
  if (!key) return connection.set('signed-out');
  try {
    const challenge = crypto.randomUUID();
    const { proof } = await (await fetch(`/proof?issued=${Number.parseInt(key, 10)}&challenge=${challenge}`)).json();
    if (proof === (await signed(key, challenge))) return connection.set('online');
    // Either the key is void, or this is not panemate, which may yet come back.
    if (connection.value !== 'signed-out') connection.set('signed-out');
    retry = setTimeout(connect, RETRY_MS);
  } catch {
    if (connection.value === 'signed-out') retry = setTimeout(connect, RETRY_MS);
    else loseConnection();
  }
}

export function loseConnection(): void {
  if (connection.value !== 'offline') connection.set('offline');
  clearTimeout(retry);
  retry = setTimeout(connect, RETRY_MS);
}

async function signed(key: string, text: string): Promise<string> {
  const bytes = (some: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(some);
  const secret = await crypto.subtle.importKey('raw', bytes(key), { name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
  const signature = new Uint8Array(await crypto.subtle.sign('HMAC', secret, bytes(text)));
  return [...signature].map((byte) => byte.toString(16).padStart(2, '0')).join('');
}

async function request(path: string, options: RequestInit): Promise<Response> {
  const unreachable = new ApiError(0, { error: 'panemate is not answering, so that was not sent.' });
  if (connection.value !== 'online') throw unreachable;
  const headers = { ...options.headers, authorization: `Bearer ${localStorage.getItem(KEY)}` };
  const response = await fetch(`/api${path}`, { ...options, headers }).catch(() => {
    if (!options.signal?.aborted) loseConnection();
    throw unreachable;
  });
  if (response.status === 401) connection.set('signed-out');
  if (!response.ok) throw new ApiError(response.status, await response.json());
  return response;
}

export const get = async <Reply>(path: string): Promise<Reply> => (await request(path, {})).json();
export const remove = (path: string): Promise<unknown> => request(path, { method: 'DELETE' });

export async function post<Reply>(path: string, body: object = {}): Promise<Reply> {
  const headers = { 'content-type': 'application/json' };
  return (await request(path, { method: 'POST', headers, body: JSON.stringify(body) })).json();
}

/** Yields the events of a stream as they arrive, a batch at a time. `EventSource` could not send the key. */
export async function* listen<Event>(
  path: string,
  afterSeq: number,
  signal: AbortSignal,
): AsyncGenerator<{ seq: number; event: Event }[]> {
  const { body } = await request(path, { signal, headers: { 'last-event-id': String(afterSeq) } });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
    const frames = (rest + read.value).split('\n\n');
    rest = frames.pop() ?? '';
    yield frames.flatMap((frame) => {
      const [, seq, data] = /^id: (\d+)\ndata: (.*)$/s.exec(frame) ?? [];
      return data ? { seq: Number(seq), event: JSON.parse(data) } : [];
    });
  }
}
