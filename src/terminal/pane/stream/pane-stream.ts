import type { Pane } from '../pane.js';
import type { Feed, FeedListener } from './feed.js';
import { type Mark, MarkScanner } from './marks.js';
import { isPipeFree, openPipeFeed } from './pipe-feed.js';

export interface StreamListener {
  bytes?(chunk: Buffer): void;
  mark?(mark: Mark): void;
  /** Some of the output was missed. */
  gap?(): void;
  close?(): void;
}

/** All that a pane prints from now on, as bytes and marks. Nothing is told to listeners before `flow()`. */
export class PaneStream {
  readonly pane: Pane;
  isClosed = false;
  /** Grows with each piece of output. */
  pieces = 0;
  private readonly listeners = new Set<StreamListener>();
  private readonly waiters = new Set<() => void>();
  private readonly scanner = new MarkScanner();
  private early: Buffer[] | undefined = [];
  private feed: Promise<Feed>;

  private constructor(pane: Pane) {
    this.pane = pane;
    this.feed = this.connect(true);
  }

  static async open(pane: Pane): Promise<PaneStream> {
    const stream = new PaneStream(pane);
    await stream.feed;
    return stream;
  }

  flow(): void {
    const early = this.early ?? [];
    this.early = undefined;
    for (const chunk of early) this.take(chunk);
  }

  /** Returns the way to stop listening. */
  listen(listener: StreamListener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Resolves to true as soon as the condition holds, and to false on a close, an abort or after that long. */
  until(condition: () => unknown, milliseconds: number, signal?: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      const finish = (): void => {
        clearTimeout(timer);
        this.waiters.delete(check);
        signal?.removeEventListener('abort', finish);
        resolve(Boolean(condition()));
      };
      const check = (): void => {
        if (condition() || this.isClosed || signal?.aborted) finish();
      };
      // If this process was held up, what has arrived meanwhile is read before the time counts as over.
      const timer = Number.isFinite(milliseconds) ? setTimeout(() => setImmediate(finish), milliseconds) : undefined;
      this.waiters.add(check);
      signal?.addEventListener('abort', finish);
      check();
    });
  }

  /** For a condition that has changed with no output. */
  recheck(): void {
    for (const check of this.waiters) check();
  }

  /** Stops reading, and leaves the pane as it was. */
  async detach(): Promise<void> {
    this.listeners.clear();
    await this.close();
  }

  async close(): Promise<void> {
    if (this.isClosed) return;
    this.isClosed = true;
    this.tell((listener) => listener.close?.());
    await (await this.feed.catch(() => undefined))?.stop();
  }

  private async connect(mayPipe: boolean): Promise<Feed> {
    const listener: FeedListener = { bytes: (chunk) => this.take(chunk), lost: () => void this.recover() };
    const piped = mayPipe && isPipeFree(this.pane) && (await openPipeFeed(this.pane, listener).catch(() => {}));
    return piped || (await import('./control-feed.js')).openControlFeed(this.pane, listener);
  }

  /** Whoever took the pipe away wants it, so it is not taken back: a key that toggles logging would never work. */
  private async recover(): Promise<void> {
    if (this.isClosed) return;
    this.feed = this.feed.then((lost) => lost.stop()).then(() => this.connect(false));
    try {
      await this.feed;
      this.tell((listener) => listener.gap?.());
    } catch {
      await this.close();
    }
  }

  private take(chunk: Buffer): void {
    if (this.early) {
      this.early.push(chunk);
      return;
    }
    for (const part of this.scanner.feed(chunk)) {
      this.pieces++;
      this.tell((listener) => (Buffer.isBuffer(part) ? listener.bytes?.(part) : listener.mark?.(part)));
    }
  }

  private tell(call: (listener: StreamListener) => void): void {
    for (const listener of this.listeners) call(listener);
    this.recheck();
  }
}
