import { once } from 'node:events';
import { type AddressInfo, createServer, isIP, type Socket } from 'node:net';
import { Failure, messageOf } from '../core/failure.js';
import { checkedAddresses, withinTime } from '../web/http.js';
import { type Addresses, openTunnel } from '../web/tunnel.js';
import { isLocal, type Reach } from './reach.js';

const NO_LOGIN = Buffer.from([5, 0]);
const GRANTED = Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]);
const CONNECT_BY_NAME = Buffer.from([5, 1, 0, 3]);
const TLS_HANDSHAKE = 0x16;
const LOOPBACK: Addresses = [
  { address: '127.0.0.1', family: 4 },
  { address: '::1', family: 6 },
];

/**
 * The pages' only way to any network: a SOCKS proxy on loopback. It stands below Chromium, so redirects, frames, workers
 * and WebSockets are all alike to it, and it looks each name up itself.
 */
export class Guard {
  /** Why the last connection to a host that was permitted failed. Chromium learns only that it closed. */
  readonly faults = new Map<string, string>();
  private readonly reach: Reach;
  private readonly noteConnection: (url: URL) => void;
  private readonly clients = new Map<Socket, URL | undefined>();
  private readonly server = createServer({ noDelay: true }, (client) => {
    this.clients.set(client, undefined);
    this.serve(client).catch(() => client.destroy());
  });

  constructor(reach: Reach, noteConnection: (url: URL) => void) {
    this.reach = reach;
    this.noteConnection = noteConnection;
  }

  /** Resolves to the proxy's address. */
  async listen(): Promise<string> {
    await once(this.server.listen(0, '127.0.0.1').unref(), 'listening');
    return `socks5://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Ends the connections that are no longer permitted. */
  enforce(): void {
    for (const [client, url] of this.clients) if (url && !this.reach.permits(url)) client.destroy();
  }

  close(): void {
    this.server.close();
    for (const client of this.clients.keys()) client.destroy();
  }

  private async serve(client: Socket): Promise<void> {
    const hungUp = new AbortController();
    const { signal } = hungUp;
    client
      .on('error', () => {})
      .once('close', () => {
        this.clients.delete(client);
        hungUp.abort();
      });
    const url = await destinationOf(client, signal);
    this.clients.set(client, url);
    if (!this.reach.permits(url)) return void client.destroy();
    const far = await withinTime(url, { settings: this.reach.rules.settings(), signal }, async (visit) => {
      const addresses = isLocal(url) ? loopbackOf(url) : await checkedAddresses(url, visit);
      return openTunnel(url, addresses, visit.signal);
    }).catch((error: unknown) => {
      const isDown = isLocal(url) && error instanceof Failure;
      if (!signal.aborted)
        this.faults.set(url.host, isDown ? `Nothing answers at ${url.host}. Is its server running?` : messageOf(error));
      throw error;
    });
    if (client.destroyed) return void far.destroy();
    this.faults.delete(url.host);
    this.noteConnection(url);
    far.on('error', () => client.destroy());
    client.once('close', () => far.destroy());
    client.pipe(far).pipe(client);
  }
}

/** It agrees before it connects, since only the first byte tells https from http, and a spare connection sends none. */
async function destinationOf(client: Socket, signal: AbortSignal): Promise<URL> {
  async function take(count: number): Promise<Buffer> {
    for (;;) {
      const bytes: Buffer | null = client.read(count);
      if (bytes) return bytes;
      await once(client, 'readable', { signal });
    }
  }
  await take((await take(2)).readUInt8(1));
  client.write(NO_LOGIN);
  if (!(await take(4)).equals(CONNECT_BY_NAME)) throw new Error('Chromium sends no such request');
  const name = (await take((await take(1)).readUInt8(0))).toString('latin1');
  const port = (await take(2)).readUInt16BE(0);
  client.write(GRANTED);
  const first = await take(1);
  client.unshift(first);
  return new URL(`${first[0] === TLS_HANDSHAKE ? 'https' : 'http'}://${isIP(name) === 6 ? `[${name}]` : name}:${port}`);
}

/** `localhost` is never looked up, so nothing can lead it elsewhere. */
function loopbackOf({ hostname }: URL): Addresses {
  const address = hostname.replace(/^\[|\]$/g, '');
  return isIP(address) ? [{ address, family: isIP(address) }] : LOOPBACK;
}
