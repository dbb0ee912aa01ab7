import { messageOf } from '../core/failure.js';
import type { Client } from './client.js';
import type { Launch } from './launch.js';
import { survey } from './stamps.js';

export interface PoolOptions {
  isTrusted(root: string): boolean;
  /** For the user. */
  notify(message: string): void;
}

interface Slot {
  launch: Launch;
  client?: Client;
  /** Work shows a server texts of its own, so one piece runs at a time. */
  queue: Promise<unknown>;
  /** Someone has stopped waiting for work that is still not done. */
  isBehind?: boolean;
  wasLate?: boolean;
  failures: number;
  idle?: NodeJS.Timeout;
}

type Work<Result> = (client: Client) => Promise<Result>;

const IDLE_MS = 10 * 60_000;
/** Work that takes longer ends its server. */
const HUNG_MS = 120_000;
const MAX_FAILURES = 2;
const MAX_RUNNING = 4;

/** One session's servers. Each starts on first use, and only in a trusted project. */
export class ServerPool {
  private readonly options: PoolOptions;
  /** The longest unused first. */
  private readonly slots = new Map<string, Slot>();
  private isClosed = false;

  constructor(options: PoolOptions) {
    this.options = options;
  }

  /**
   * Undefined if the server may not run, fails, or has not answered when `patience` aborts. The work then goes on, so
   * that a slow server finishes loading, and until it is done nobody waits for that server again.
   */
  async use<Result>(launch: Launch, work: Work<Result>, patience?: AbortSignal): Promise<Result | undefined> {
    const slot = this.slots.get(launch.key) ?? { launch, queue: Promise.resolve(), failures: 0 };
    this.slots.delete(launch.key);
    this.slots.set(launch.key, Object.assign(slot, { launch }));
    if (slot.isBehind || patience?.aborted) return undefined;
    const working = slot.queue.then(() => this.perform(slot, work));
    slot.queue = working;
    return new Promise((resolve) => {
      const giveUp = (): void => {
        resolve(undefined);
        if (patience?.reason?.name === 'TimeoutError') this.noteLate(slot);
      };
      patience?.addEventListener('abort', giveUp);
      void working.then((result) => {
        patience?.removeEventListener('abort', giveUp);
        slot.isBehind = false;
        resolve(result);
      });
    });
  }

  async dropUntrusted(): Promise<void> {
    await Promise.all(this.running.filter((slot) => !this.mayRun(slot)).map(stop));
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.dropUntrusted();
  }

  private get running(): Slot[] {
    return [...this.slots.values()].filter(({ client }) => client);
  }

  private mayRun({ launch, failures }: Slot): boolean {
    return !this.isClosed && failures < MAX_FAILURES && this.options.isTrusted(launch.root);
  }

  /** Never rejects. */
  private async perform<Result>(slot: Slot, work: Work<Result>): Promise<Result | undefined> {
    clearTimeout(slot.idle);
    const hung = setTimeout(() => {
      slot.failures = MAX_FAILURES;
      void slot.client?.connection.end(`gave no answer in ${HUNG_MS / 1000} s`);
    }, HUNG_MS).unref();
    try {
      const client = await this.ready(slot);
      return client && (await Promise.race([work(client), client.connection.ended.then(() => undefined)]));
    } catch (error) {
      await slot.client?.connection.end(`failed (${messageOf(error).split('\n')[0]?.slice(0, 160)})`);
      return undefined;
    } finally {
      clearTimeout(hung);
      slot.idle = setTimeout(stop, IDLE_MS, slot).unref();
    }
  }

  /** A server that knows the files as they are now. */
  private async ready(slot: Slot): Promise<Client | undefined> {
    const { launch } = slot;
    const now = this.mayRun(slot) ? await survey(launch) : undefined;
    if (!now && this.mayRun(slot)) {
      slot.failures = MAX_FAILURES;
      this.options.notify(`${launch.top} has too many files to keep ${launch.kind.program} up to date, so it is off.`);
    }
    const { client: old } = slot;
    old?.connection.beginWork();
    if (now && (await old?.catchUp(now))) return old;
    await Promise.all([slot, ...this.running.filter((other) => other !== slot).slice(0, 1 - MAX_RUNNING)].map(stop));
    const { Client } = await import('./client.js');
    if (!now || !this.mayRun(slot)) return undefined;
    const client = new Client(launch, now);
    slot.client = client;
    void client.connection.ended.then(() => this.noteEnd(slot, client));
    await client.initialize();
    return client;
  }

  private noteLate(slot: Slot): void {
    const message = `${slot.launch.kind.program} is slow to answer, so panemate goes on without it until it has.`;
    if (!slot.wasLate) this.options.notify(message);
    Object.assign(slot, { isBehind: true, wasLate: true });
  }

  private noteEnd(slot: Slot, client: Client): void {
    if (slot.client === client) slot.client = undefined;
    const { fault } = client.connection;
    if (!fault) return;
    const next = ++slot.failures < MAX_FAILURES ? 'It gets one more try.' : 'It is off until panemate starts again.';
    this.options.notify(`The language server ${slot.launch.kind.program} ${fault}. ${next}`);
  }
}

async function stop({ client }: Slot): Promise<void> {
  await client?.connection.end();
}
