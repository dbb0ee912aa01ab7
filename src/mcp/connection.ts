import { existsSync, readFileSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  Client,
  InsufficientScopeError,
  ProtocolError,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { shippedFile } from '../config/paths.js';
import { codeOf, Failure, messageOf } from '../core/failure.js';
import { proxiedFetch } from '../outbound/http.js';
import { proxyAdvice, proxyRefusalIn } from '../outbound/proxy.js';
import type { ToolResult } from '../registry/contract.js';
import { sendSignal } from '../system/process-table.js';
import type { ServerTool } from './choices.js';
import { resultOf } from './content.js';
import type { Launch } from './launch.js';
import { processTree } from './process-tree.js';
import { StdoutReader } from './stdout-reader.js';

const LOG_CHARACTERS = 400;
/** How long a server gets to end by itself, before each harder step. */
const GRACE_MS = 500;
/** The first revision of the protocol that has no handshake. */
const STATELESS_REVISION = '2026-07-28';

type RequestOptions = { signal: AbortSignal; timeout: number };

/** To ask which revision a server speaks, the client starts a second process, but not for a subclass. */
class ServerProcess extends StdioClientTransport {}

/** One run of a server, which starts with the first request. After a fault it is over, and another takes its place. */
export class Connection {
  isOver = false;
  private readonly name: string;
  private readonly launch: Launch;
  private readonly timeoutMs: number;
  private client: Client;
  private transport: Transport;
  private stdout: StdoutReader | undefined;
  private started: Promise<void> | undefined;
  private closed: Promise<void> | undefined;
  /** Set while the process runs. */
  private pid: number | undefined;
  private log = '';

  constructor(name: string, launch: Launch, timeoutMs: number) {
    this.name = name;
    this.launch = launch;
    this.timeoutMs = timeoutMs;
    this.client = newClient('legacy');
    this.transport = this.openTransport();
  }

  async listTools(signal: AbortSignal): Promise<ServerTool[]> {
    const { tools } = await this.request(signal, async (options) =>
      // The client prints to the console when asked for tools that a server lacks.
      this.client.getServerCapabilities()?.tools ? this.client.listTools(undefined, options) : { tools: [] },
    );
    return tools.map(({ name, title, description, inputSchema }) => ({
      name,
      description: description || title || name,
      inputSchema,
    }));
  }

  async call(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<ToolResult> {
    return resultOf(await this.request(signal, (options) => this.client.callTool({ name, arguments: args }, options)));
  }

  /** Never rejects. */
  close(): Promise<void> {
    this.isOver = true;
    this.closed ??= this.end().catch(() => {});
    return this.closed;
  }

  private openTransport(): Transport {
    const { launch } = this;
    if (launch.type !== 'stdio') {
      const Http = launch.type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport;
      return new Http(new URL(launch.url), { fetch: proxiedFetch, requestInit: { headers: launch.headers } });
    }
    const transport = new ServerProcess({ ...launch, stderr: 'pipe' });
    const note = (text: Buffer | string): void => {
      this.log = `${this.log}${text}`.slice(-LOG_CHARACTERS);
    };
    transport.stderr?.on('data', note);
    this.stdout = new StdoutReader(note);
    // It has no option for the reader.
    Object.assign(transport, { _readBuffer: this.stdout });
    transport.onclose = () => {
      if (this.transport === transport) this.pid = undefined;
    };
    // The client lets go of the process when a start fails, and it must still be ended.
    const start = transport.start.bind(transport);
    transport.start = () => {
      const starting = start();
      this.pid = transport.pid ?? undefined;
      process.once('exit', this.killNow);
      return starting;
    };
    return transport;
  }

  private readonly killNow = (): void => {
    for (const pid of this.pid ? processTree(this.pid) : []) sendSignal(pid, 'SIGKILL');
  };

  private async request<T>(signal: AbortSignal, send: (options: RequestOptions) => Promise<T>): Promise<T> {
    const options = { signal, timeout: this.timeoutMs };
    let hasStarted = false;
    try {
      this.started ??= this.start(options);
      await this.started;
      hasStarted = true;
      return await send(options);
    } catch (error) {
      const isSound = hasStarted && (signal.aborted || error instanceof ProtocolError);
      if (!isSound) void this.close();
      signal.throwIfAborted();
      throw new Failure('failed', `The MCP server ${this.name} ${this.describe(error, hasStarted)}`);
    }
  }

  /**
   * The handshake goes first: a server that is too new for it refuses it at once, while an older one may meet the new
   * way with silence or an exit.
   */
  private async start(options: RequestOptions): Promise<void> {
    try {
      await this.connect(options);
    } catch (refusal) {
      if (!(refusal instanceof ProtocolError) && statusOf(refusal) !== 400) throw refusal;
      await this.end();
      if (this.isOver || options.signal.aborted) throw refusal;
      this.client = newClient({ pin: STATELESS_REVISION });
      this.transport = this.openTransport();
      await this.connect(options).catch(() => Promise.reject(refusal));
    }
    this.client.onclose = () => {
      this.isOver = true;
    };
  }

  /** The client's own limit does not cover the opening of an event stream. */
  private async connect(options: RequestOptions): Promise<void> {
    const settled = new AbortController();
    const late = sleep(options.timeout, undefined, { signal: AbortSignal.any([settled.signal, options.signal]) }).then(
      () => Promise.reject(Object.assign(new Error('timed out'), { code: SdkErrorCode.RequestTimeout })),
    );
    await Promise.race([this.client.connect(this.transport, options), late]).finally(() => settled.abort());
  }

  private describe(error: unknown, hasStarted: boolean): string {
    const { launch } = this;
    const code = codeOf(error);
    const hasEnded = code === SdkErrorCode.ConnectionClosed || code === SdkErrorCode.NotConnected;
    const unsure = hasStarted ? ' What it was asked may or may not have been done.' : '';
    const log = this.log.trim() && ` Its last output: ${this.log.trim()}`;
    if (error instanceof ProtocolError) return `refused: ${error.message}`;
    if (this.stdout?.isGarbled && (hasEnded || code === SdkErrorCode.RequestTimeout)) {
      return `wrote an answer that cannot be read. Each must be one whole line on stdout, with any log on stderr.${unsure}${log}`;
    }
    if (code === SdkErrorCode.RequestTimeout) {
      return `gave no answer in ${this.timeoutMs / 1000} s. If it needs longer, raise \`mcp.timeout\` in the settings.${unsure}${log}`;
    }
    if (launch.type === 'stdio') {
      if (code === 'ENOENT' || code === 'EACCES') {
        const fault = existsSync(launch.cwd)
          ? `${launch.command} is not a program that can be run`
          : `there is no folder ${launch.cwd}`;
        const where =
          launch.command.includes('/') && !isAbsolute(launch.command) ? ` from its \`cwd\`, ${launch.cwd}` : '';
        return `could not start: ${fault}${where}. Correct its entry in \`mcpServers\`.`;
      }
      return `${hasEnded ? 'ended before it answered' : `failed: ${messageOf(error)}`}.${unsure}${log}`;
    }
    const url = new URL(launch.url);
    const status = statusOf(error);
    const advice = status && adviceFor(status, launch, hasStarted);
    // Its own words are left out, since they may quote the token.
    if (advice) return `at ${url.host} answered HTTP ${status}. ${advice}`;
    const words = `${status ? `HTTP ${status}: ` : ''}${messageOf(error).slice(0, LOG_CHARACTERS)}`;
    const cause = proxyRefusalIn(error) ?? codeOf(error instanceof Error ? error.cause : undefined) ?? words;
    return `at ${url.host} failed (${cause}). Check that it runs, and its \`url\` and \`headers\`.${proxyAdvice(url)}${unsure}`;
  }

  private async end(): Promise<void> {
    const { transport } = this;
    if (transport instanceof StreamableHTTPClientTransport) {
      await Promise.race([transport.terminateSession().catch(() => {}), sleep(GRACE_MS, undefined, { ref: false })]);
    }
    let running = this.pid ? processTree(this.pid) : [];
    // Closing its input asks a server to end. The client would wait four seconds for that, and for its child only.
    void transport.close().catch(() => {});
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      for (let waited = 0; running.length > 0 && waited < GRACE_MS; waited += 20) {
        await sleep(20);
        running = running.filter((pid) => sendSignal(pid, 0));
      }
      for (const pid of running) sendSignal(pid, signal);
    }
    process.off('exit', this.killNow);
  }
}

function newClient(mode: 'legacy' | { pin: string }): Client {
  const { version } = JSON.parse(readFileSync(shippedFile('package.json'), 'utf8'));
  return new Client({ name: 'panemate', version }, { versionNegotiation: { mode } });
}

function statusOf(error: unknown): number | undefined {
  if (error instanceof SdkHttpError) return error.status;
  if (error instanceof InsufficientScopeError) return 403;
  return error instanceof SseError ? error.code : undefined;
}

function adviceFor(status: number, launch: Extract<Launch, { url: string }>, hasStarted: boolean): string | undefined {
  if (status === 401 && Object.keys(launch.headers).length > 0)
    return 'It refused the token in its `headers`. Renew that.';
  if (status === 401) {
    return `It wants a sign-in, and OAuth is not supported. Put a token in its entry, as "headers": {"Authorization": "Bearer \${TOKEN}"}.`;
  }
  if (status === 403) return 'Check what the token in its `headers` may do.';
  if (status === 404 && hasStarted) return 'It has ended the session, and did nothing. The next call opens a new one.';
  if (status !== 404 && status !== 405) return undefined;
  return launch.type === 'sse'
    ? 'Check its `url`, or take out `"type": "sse"`.'
    : 'Check its `url`. A server with the older transport needs `"type": "sse"`.';
}
