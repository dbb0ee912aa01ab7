import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { homeFolder, stateFolder } from '../../config/paths.js';
import { codeOf, Failure, messageOf } from '../../core/failure.js';
import type { Host, Hosted } from '../../core/hosting.js';
import type { Environment } from '../../core/shell.js';
import { createApp } from './app.js';
import { type CredentialOptions, Credentials } from './credentials.js';
import { Sessions } from './sessions.js';

export interface ServerOptions {
  host: Host;
  environment: Environment;
  /** 0 picks a free one. */
  port: number;
  token?: CredentialOptions['token'];
  /** A session that stays open when the server closes. */
  lent?: Hosted;
  /** The last link has lapsed. */
  onNewLink?(link: string): void;
}

export interface Server {
  /** It signs a browser in. Its code is in the fragment, which is sent to no server and is in no referrer. */
  link(): string;
  close(): Promise<void>;
}

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  // No string can then become markup or code, whatever the page's own script does.
  "require-trusted-types-for 'script'",
];
const HEADERS = new Map([
  ['content-security-policy', POLICY.join('; ')],
  ['referrer-policy', 'no-referrer'],
  ['x-content-type-options', 'nosniff'],
  ['cross-origin-opener-policy', 'same-origin'],
  ['cross-origin-resource-policy', 'same-origin'],
  ['cache-control', 'no-store'],
]);
/** For a whole request to arrive. */
const REQUEST_MS = 30_000;

export async function startServer(options: ServerOptions): Promise<Server> {
  const { host, environment, token, lent, onNewLink } = options;
  const server = createServer({ requestTimeout: REQUEST_MS, headersTimeout: REQUEST_MS });
  await once(server.listen(options.port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    const cause = codeOf(error) === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${messageOf(error)})`;
    throw new Failure('failed', `Port ${options.port} ${cause}. Name another with --port; 0 picks a free one.`);
  });
  const { port } = server.address() as AddressInfo;
  const link = (): string => `http://127.0.0.1:${port}/#${credentials.code}`;
  const onNewCode = (): void => onNewLink?.(link());
  const credentials = new Credentials({ token, port, stateFolder: stateFolder(environment), onNewCode });
  const sessions = new Sessions(host, lent);
  const app = createApp({ host, home: homeFolder(environment), sessions, credentials, streams: 0 }, port);
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  server.on('request', (request, response) => void listener(request, response.setHeaders(HEADERS)));

  async function close(): Promise<void> {
    server.close();
    credentials.close();
    await sessions.closeAll();
    // The streams' last events leave first.
    await new Promise(setImmediate);
    server.closeAllConnections();
  }
  return { link, close };
}
