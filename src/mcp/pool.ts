import { Failure } from '../core/failure.js';
import type { Connection } from './connection.js';
import type { Launch } from './launch.js';
import type { ServerDeclaration } from './server-file.js';

/** The servers that have been started, each under its whole declaration, so that a changed one starts anew. */
export class ConnectionPool {
  private readonly timeoutMs: number;
  private readonly open = new Map<string, Connection>();
  private readonly closing: Promise<void>[] = [];
  private isClosed = false;

  constructor(timeoutMs: number) {
    this.timeoutMs = timeoutMs;
  }

  async connectionTo(server: ServerDeclaration, launch: Launch): Promise<Connection> {
    const { Connection } = await import('./connection.js');
    if (this.isClosed) throw new Failure('failed', `${server.name} was not started: panemate is closing.`);
    const key = JSON.stringify(server);
    if (this.open.get(key)?.isOver) this.drop(key);
    const connection = this.open.get(key) ?? new Connection(server.name, launch, this.timeoutMs);
    this.open.set(key, connection);
    return connection;
  }

  keepOnly(servers: readonly ServerDeclaration[]): void {
    const kept = servers.map((server) => JSON.stringify(server));
    for (const key of this.open.keys()) if (!kept.includes(key)) this.drop(key);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.keepOnly([]);
    await Promise.all(this.closing);
  }

  private drop(key: string): void {
    const connection = this.open.get(key);
    if (connection) this.closing.push(connection.close());
    this.open.delete(key);
  }
}
