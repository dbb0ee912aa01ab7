import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, Page, Request } from 'playwright-core';
import { isHttp } from '../web/address.js';
import { Guard } from './guard.js';
import { isLocal, type Reach } from './reach.js';

const QUIET_MS = 250;
/** Some pages never stop asking for data. */
const PATIENCE_MS = 2500;
const RECORD_MS = 1000;
const MAX_RECORDED = 10_000;
const MAX_KEPT = 50;
/** Without these a page may not work. Pictures and fonts are not worth a card. */
const NEEDED = /^(?:script|stylesheet|xhr|fetch|eventsource|websocket|document)$/;
const BUILDS_THE_PAGE = /^(?:document|script|stylesheet)$/;
/** The failed request is reported itself, with its address. */
const ONLY_AN_ECHO = /^Failed to load resource|^WebSocket connection to .* failed/;

/** What has happened since the page was last described. */
export interface News {
  /** Console errors, uncaught exceptions and failed requests. */
  problems: Set<string>;
  /** What the page tried beside loading, such as a download. */
  remarks: Set<string>;
  /** The hosts that it was kept from. */
  withheld: Map<string, { url: URL; isNeeded: boolean }>;
  /** The last address that a whole tab was sent to, unless that failed in a harmless way. */
  navigation?: { url: URL; method: string; isWithheld: boolean; status?: number; error?: string };
}

const noNews = (): News => ({ problems: new Set(), remarks: new Set(), withheld: new Map() });

/** Watches what the pages ask for: for the audit log, for the developer, and to know when they are done. */
export class Traffic {
  readonly guard: Guard;
  news = noNews();
  private readonly reach: Reach;
  private readonly underWay = new Set<Request>();
  private readonly unrecorded = new Map<string, string[]>();
  private recording: NodeJS.Timeout | undefined;
  private lastStirMs = 0;

  constructor(reach: Reach) {
    this.reach = reach;
    this.guard = new Guard(reach, (url) => this.noteSent(url, `Connected to ${url.origin}`));
  }

  watch(context: BrowserContext): void {
    context.on('request', (request) => this.onRequest(request));
    context.on('requestfinished', (request) => this.onEnd(request));
    context.on('requestfailed', (request) => this.onEnd(request, request.failure()?.errorText));
    context.on('response', (response) => {
      const [request, status] = [response.request(), response.status()];
      if (isOfTab(request) && this.news.navigation) this.news.navigation.status = status;
      else if (status >= 400) this.noteFailed(request, `HTTP ${status}`);
    });
    context.on('weberror', (thrown) => {
      const { name, message, stack = '' } = thrown.error();
      const at = /https?:\/\/[^/\s]+(\/\S*?:\d+):\d+\)?$/m.exec(stack)?.[1];
      this.note('problems', `Uncaught ${name ? `${name}: ` : ''}${message}${at ? ` (${at})` : ''}`);
    });
    context.on('console', (message) => {
      if (message.type() === 'error' && !ONLY_AN_ECHO.test(message.text()))
        this.note('problems', `Console error: ${message.text()}`);
    });
  }

  watchPage(page: Page): void {
    this.lastStirMs = Date.now();
    page.on('download', (download) =>
      this.note('remarks', `The download of ${download.suggestedFilename()} was refused.`),
    );
    page.on('filechooser', () => this.note('remarks', 'The page asked for a file, and was given none.'));
    page.on('close', () => this.underWay.clear());
    page.on('websocket', (socket) => {
      const url = new URL(socket.url().replace(/^ws/, 'http'));
      if (!this.admit(url, true)) return;
      this.noteSent(url, `WebSocket ${socket.url()}`);
      socket.on('framesent', ({ payload }) => this.noteSent(url, `WebSocket message: ${payload}`));
      socket.on('socketerror', (error) => this.note('problems', `WebSocket ${socket.url()}: ${error}`));
    });
  }

  note(kind: 'problems' | 'remarks', text: string): void {
    if (this.news[kind].size < MAX_KEPT) this.news[kind].add(text.slice(0, 1000));
  }

  takeNews(): News {
    const { news } = this;
    this.news = noNews();
    this.record();
    return news;
  }

  /** Resolves to whether the page has all that it is built from. `stateOf` asks Chromium, which may be behind. */
  async settle(limitMs: number, stateOf: () => Promise<string>): Promise<boolean> {
    const startMs = Date.now();
    let builtMs = startMs;
    this.lastStirMs = startMs;
    const lacksParts = (): boolean => [...this.underWay].some((part) => BUILDS_THE_PAGE.test(part.resourceType()));
    const isQuiet = (): boolean => this.underWay.size === 0 && Date.now() - this.lastStirMs >= QUIET_MS;
    for (;;) {
      await sleep(25);
      const isLate = Date.now() - builtMs > PATIENCE_MS;
      const state = !lacksParts() && (isQuiet() || isLate) ? await stateOf() : undefined;
      const isBuilding = lacksParts() || state === 'loading';
      if (isBuilding) builtMs = Date.now();
      if ((state === 'complete' && isQuiet()) || (isLate && !isBuilding) || Date.now() - startMs > limitMs) {
        // What is this slow would hold up every later step too.
        this.underWay.clear();
        return !isBuilding;
      }
    }
  }

  close(): void {
    this.guard.close();
    this.record();
  }

  private onRequest(request: Request): void {
    const url = new URL(request.url());
    if (!isHttp(url)) return;
    const [method, isTab] = [request.method(), isOfTab(request)];
    if (isTab) this.news.navigation = { url, method, isWithheld: !this.reach.permits(url) };
    if (isTab ? this.news.navigation?.isWithheld : !this.admit(url, NEEDED.test(request.resourceType()))) return;
    if (isTab && !isLocal(url)) {
      this.reach.isAtHome = false;
      this.guard.enforce();
    }
    if (!/^(?:eventsource|media|ping)$/.test(request.resourceType())) this.underWay.add(request);
    this.lastStirMs = Date.now();
    this.noteSent(url, [`${method} ${url.href}`, request.postData()].filter(Boolean).join('\n'));
  }

  private admit(url: URL, isNeeded: boolean): boolean {
    if (this.reach.permits(url)) return true;
    const { withheld } = this.news;
    if (withheld.size < MAX_KEPT && !withheld.get(url.host)?.isNeeded) withheld.set(url.host, { url, isNeeded });
    return false;
  }

  private onEnd(request: Request, error?: string): void {
    this.underWay.delete(request);
    this.lastStirMs = Date.now();
    const url = new URL(request.url());
    // A download, or a page that went on to another.
    if (!error || error === 'net::ERR_ABORTED' || !isHttp(url) || !this.reach.permits(url)) return;
    const fault = this.guard.faults.get(url.host) ?? error;
    if (isOfTab(request) && this.news.navigation) this.news.navigation.error = fault;
    else this.noteFailed(request, fault);
  }

  private noteFailed(request: Request, fault: string): void {
    if (!request.url().endsWith('/favicon.ico'))
      this.note('problems', `${request.method()} ${request.url()}: ${fault}`);
  }

  private noteSent(url: URL, text: string): void {
    if (isLocal(url)) return;
    const cut =
      text.length > MAX_RECORDED
        ? `${text.slice(0, MAX_RECORDED)} [and ${text.length - MAX_RECORDED} more characters]`
        : text;
    const texts = this.unrecorded.get(url.host) ?? [];
    this.unrecorded.set(url.host, texts);
    texts.push(cut);
    this.recording ??= setTimeout(() => this.record(), RECORD_MS);
  }

  /** One record for each host, since a page makes requests by the hundred. */
  private record(): void {
    clearTimeout(this.recording);
    this.recording = undefined;
    for (const [host, texts] of this.unrecorded) this.reach.rules.record(host, texts.join('\n'));
    this.unrecorded.clear();
  }
}

function isOfTab(request: Request): boolean {
  try {
    return request.isNavigationRequest() && request.frame().parentFrame() === null;
  } catch {
    // A pop-up's first request comes before its frame.
    return true;
  }
}
