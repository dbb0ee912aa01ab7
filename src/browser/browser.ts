import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, messageOf } from '../core/failure.js';
import type { Environment } from '../core/shell.js';
import { Chromium } from './chromium.js';
import { isLocal, Reach, type Rules } from './reach.js';
import { Tabs } from './tabs.js';

const IDLE_MS = 30 * 60 * 1000;
const CLOSE_MS = 3000;

/** A session's browser. It starts with the first page, and no step in it outlasts the time limit. */
export class Browser {
  private readonly rules: Rules;
  private readonly environment: Environment;
  private chromium: Chromium | undefined;
  private current: Tabs | undefined;
  private idle: NodeJS.Timeout | undefined;
  /** The clearing up after a step that was given up. */
  private recovered: Promise<unknown> = Promise.resolve();

  constructor(rules: Rules, environment: Environment) {
    this.rules = rules;
    this.environment = environment;
  }

  get tabs(): Tabs | undefined {
    return this.chromium?.hasEnded ? undefined : this.current;
  }

  /** Makes ready for a page that the user has approved. */
  async prepare(url: URL, program: string, signal: AbortSignal): Promise<void> {
    await this.recovered;
    if (this.chromium?.hasEnded) await this.close();
    signal.throwIfAborted();
    this.chromium ??= new Chromium(program, this.environment);
    this.stayAwake();
    const browser = await this.chromium.browser;
    await this.within(
      url,
      signal,
      async () => {
        // No script that came from another machine may live on beside a development server. Logins do.
        if (!this.current || (isLocal(url) && !this.current.reach.isAtHome)) {
          const cookies = (await this.current?.context.cookies()) ?? [];
          await this.current?.close();
          this.current = await Tabs.start(browser, new Reach(this.rules), cookies);
        }
        this.current.reach.visit(url);
      },
      60,
    );
  }

  /** `work` gets a signal that is aborted when it has been given up. */
  async step<T>(
    signal: AbortSignal,
    work: (tabs: Tabs, givenUp: AbortSignal) => Promise<T>,
    url = this.tabs?.url,
  ): Promise<T> {
    await this.recovered;
    const { tabs } = this;
    if (!tabs) throw new Failure('failed', 'No page is open. Call browser_open with its URL.');
    this.stayAwake();
    tabs.traffic.guard.enforce();
    return this.within(url, signal, (givenUp) => work(tabs, givenUp));
  }

  async close(): Promise<void> {
    const { chromium, current } = this;
    [this.chromium, this.current] = [undefined, undefined];
    clearTimeout(this.idle);
    current?.traffic.close();
    await chromium?.close();
  }

  private stayAwake(): void {
    clearTimeout(this.idle);
    this.idle = setTimeout(() => void this.close(), IDLE_MS).unref();
  }

  private async within<T>(
    url: URL | undefined,
    signal: AbortSignal,
    work: (givenUp: AbortSignal) => Promise<T>,
    seconds = this.rules.settings().timeout,
  ): Promise<T> {
    signal.throwIfAborted();
    const ending = new AbortController();
    const timer = setTimeout(() => ending.abort(), seconds * 1000);
    const givenUp = AbortSignal.any([signal, ending.signal]);
    try {
      return await Promise.race([work(givenUp), once(givenUp, 'abort').then(() => Promise.reject(givenUp.reason))]);
    } catch (error) {
      if (error instanceof Failure) throw error;
      const [page, said] = [url ? `The page at ${url.host}` : 'The page', messageOf(error).split('\n')[0]];
      if (!givenUp.aborted && !/crashed/i.test(said ?? ''))
        throw new Failure('failed', `${page} could not be used (${said}). Read it, or open it again.`);
      this.recovered = this.closePages();
      signal.throwIfAborted();
      const cure = 'Open it again, or raise timeout under [web] in config.toml.';
      throw new Failure(
        'failed',
        givenUp.aborted ? `${page} did not respond within ${seconds} s, and was closed. ${cure}` : `${page} crashed.`,
      );
    } finally {
      clearTimeout(timer);
      ending.abort();
    }
  }

  /** If even that hangs, Chromium itself goes. */
  private async closePages(): Promise<void> {
    const closed = Promise.all(this.current?.context.pages().map((page) => page.close()) ?? []).then(
      () => true,
      () => false,
    );
    if (!(await Promise.race([closed, sleep(CLOSE_MS, false, { ref: false })]))) await this.close();
  }
}
