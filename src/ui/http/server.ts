import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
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
  const app = createApp({ host, home: homeFolder(environment), sessions, credentials, streams: 0 });
  // Its clean-up would cut a connection that a client has gone on to use, half a second after a refused body.
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false, autoCleanupIncoming: false });
  server.on('request', (request, response) => {
    response.setHeaders(HEADERS);
    const refusal = whyForeign(request.headers, port);
    if (!refusal) return void listener(request, response);
    response.writeHead(403, { 'content-type': 'application/json' }).end(JSON.stringify(refusal));
  });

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

/** Another Host is a site whose name has been pointed here. It is checked before the router reads it as part of a URL. */
function whyForeign({ host = '', origin }: IncomingHttpHeaders, port: number): object | undefined {
  // A URL drops the port 80, as browsers do.
  const own = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${port}`).host);
  if (!own.includes(host)) return { error: `Host: It must be ${own.join(' or ')}.`, field: 'Host' };
  if (origin === undefined || origin === `http://${host}`) return undefined;
  return { error: "Origin: Only this server's own page may call it from a browser.", field: 'Origin' };
}
