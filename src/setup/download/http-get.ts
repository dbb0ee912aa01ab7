import { codeOf, Failure, messageOf } from '../../core/failure.js';
import { type HttpReply, readAtMost, request } from '../../outbound/http.js';
import { proxyAdvice } from '../../outbound/proxy.js';
import type { SetupContext } from '../context.js';

const MAX_REDIRECTS = 10;
/** A mirror may fetch a large file itself before it sends the first byte. */
const SILENCE_MS = 300_000;
const MAX_TEXT_BYTES = 8 * 1024 * 1024;

type Network = Pick<SetupContext, 'environment' | 'signal'>;

/** The server was reached, and will not give this file. */
export class Refused extends Failure {
  constructor(url: URL, status: number) {
    super('failed', `${url.host} answered HTTP ${status} for ${url.pathname}.`);
  }
}

/** A GET that follows redirects, but none from https to http. */
export async function httpGet(address: string, { environment, signal }: Network, headers = {}): Promise<HttpReply> {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new Failure('failed', `${address} is not a web address. Correct it under [download] in config.toml.`);
  }
  const options = { environment, signal, silenceMs: SILENCE_MS, headers: { 'user-agent': 'panemate', ...headers } };
  let url = new URL(address);
  for (let redirects = 0; ; redirects++) {
    const reply = await request(url, options).catch((error) => {
      signal.throwIfAborted();
      const cure = proxyAdvice(url, environment) || ' Check the network, or set HTTPS_PROXY.';
      throw new Failure('unreachable', `Cannot reach ${url.host} (${messageOf(error) || codeOf(error)}).${cure}`);
    });
    const { status } = reply;
    const { location } = reply.headers;
    if (status < 300) return reply;
    reply.body.destroy();
    if (status >= 500 || status === 429) {
      throw new Failure('unreachable', `${url.host} answered HTTP ${status}. Try again later.`);
    }
    const next = status < 400 && location && redirects < MAX_REDIRECTS ? new URL(location, url) : undefined;
    if (!next || (next.protocol !== 'https:' && next.protocol !== url.protocol)) throw new Refused(url, status);
    url = next;
  }
}

export async function httpGetText(address: string, network: Network): Promise<string> {
  const bytes = await readAtMost((await httpGet(address, network)).body, MAX_TEXT_BYTES);
  if (!bytes) throw new Failure('failed', `${address} is far too long to be a list of files.`);
  return bytes.toString();
}
