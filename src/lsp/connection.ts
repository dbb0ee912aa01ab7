import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough, type Readable } from 'node:stream';
import { createMessageConnection, type MessageConnection } from 'vscode-jsonrpc/node';
import { messageOf } from '../core/failure.js';
import { sendSignal } from '../system/process-table.js';
import { type ChildProcess, startProgram } from '../system/run.js';
import type { Launch } from './launch.js';

/** Descriptor 3 closes when panemate ends, however it ends. The server's whole group then goes, even if it is hung. */
const TIED_TO_US =
  '(read _ <&3; kill -KILL $$; command -p rm -rf -- "$TMPDIR"; kill -KILL 0) >/dev/null 2>&1 & exec "$0" "$@" 3<&-';
/** For one piece of work, and the quiet after it. */
const MAX_OUTPUT_BYTES = 16 * 2 ** 20;
const LOG_CHARACTERS = 1000;

/** A server's process, and the messages to and from it. */
export class Connection {
  readonly rpc: MessageConnection;
  /** Resolves once it has been told to end, or has ended. */
  readonly ended: Promise<void>;
  /** Why it ended, if it was not asked to. It follows the server's name in a sentence. */
  fault: string | undefined;
  hasEnded = false;
  private readonly child: ChildProcess;
  private readonly scratch = mkdtempSync(join(tmpdir(), 'panemate-lsp-'));
  private readonly exited: Promise<unknown>;
  private noteEnd = (): void => {};
  private bytes = 0;

  constructor({ file, kind, top, environment }: Launch) {
    this.ended = new Promise((resolve) => {
      this.noteEnd = resolve;
    });
    const child = startProgram('/bin/sh', ['-c', TIED_TO_US, file, ...kind.args], {
      environment: { ...environment, TMPDIR: this.scratch },
      keepsPath: true,
      cwd: top,
      detached: true,
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    });
    this.child = child;
    this.exited = new Promise((resolve) => child.on('exit', resolve).on('error', resolve));
    let log = '';
    child.stderr?.on('data', (bytes: Buffer) => {
      log = (log + bytes).slice(-LOG_CHARACTERS);
    });
    child.on('error', (error) => this.end(`could not start (${messageOf(error)})`));
    child.on('exit', (status, signal) => {
      const last = log.trim().split('\n').at(-1)?.slice(0, 160);
      void this.end(`ended with ${signal ?? `exit code ${status}`}${last ? ` (${last})` : ''}`);
    });
    for (const stream of child.stdio) stream?.on('error', () => {});
    for (const stream of [child.stdout, child.stderr]) stream?.on('data', ({ length }: Buffer) => this.count(length));

    // The library leaves a failed write as an unhandled rejection, so it gets a stream that cannot fail.
    const input = new PassThrough().on('data', (bytes) => child.stdin?.write(bytes));
    this.rpc = createMessageConnection(child.stdout as Readable, input);
    this.rpc.onError(() => this.end('wrote something that cannot be read'));
  }

  /** Starts the count of its output anew. */
  beginWork(): void {
    this.bytes = 0;
  }

  /** A server holds nothing that needs saving, so it is not asked to shut down. */
  async end(fault?: string): Promise<void> {
    if (!this.hasEnded) {
      this.hasEnded = true;
      this.fault = fault;
      if (this.child.pid) sendSignal(-this.child.pid, 'SIGKILL');
      for (const stream of this.child.stdio) stream?.destroy();
      this.rpc.dispose();
      this.noteEnd();
    }
    await this.exited;
    await rm(this.scratch, { recursive: true, force: true, maxRetries: 2 }).catch(() => {});
  }

  private count(bytes: number): void {
    this.bytes += bytes;
    if (this.bytes > MAX_OUTPUT_BYTES) void this.end('printed too much');
  }
}
