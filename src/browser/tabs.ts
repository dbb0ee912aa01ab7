import type { Browser, BrowserContext, CDPSession, Dialog, Page } from 'playwright-core';
import { Failure } from '../core/failure.js';
import { type AriaNode, nodesIn, type Outline, outlineOf } from './outline.js';
import type { Reach } from './reach.js';
import { Traffic } from './traffic.js';

export type Cookies = Awaited<ReturnType<BrowserContext['cookies']>>;

export interface View extends Outline {
  page: Page;
  url: URL;
  title: string;
}

const MAX_TABS = 5;

/** The pages that share one guard. Nothing of them is written to disk. The newest is in front. */
export class Tabs {
  readonly reach: Reach;
  readonly traffic: Traffic;
  readonly context: BrowserContext;
  /** The lines of the page in front as it was last described. A new document has none. */
  described: string[] | undefined;
  /** The question that the action under way may answer with OK, and the one that it last had to cancel. */
  confirmation: { approved?: string; cancelled?: string } = {};
  /** Where a path leads on from, also after a page that did not load. */
  lastUrl: URL | undefined;
  private readonly devTools: CDPSession;
  private numbers = new Map<string, number>();

  static async start(browser: Browser, reach: Reach, cookies: Cookies): Promise<Tabs> {
    const traffic = new Traffic(reach);
    try {
      const proxy = { server: await traffic.guard.listen(), bypass: '<-loopback>' };
      const context = await browser.newContext({ proxy, acceptDownloads: false, serviceWorkers: 'block' });
      await context.addCookies(cookies);
      return new Tabs(context, reach, traffic, await browser.newBrowserCDPSession());
    } catch (error) {
      traffic.close();
      throw error;
    }
  }

  private constructor(context: BrowserContext, reach: Reach, traffic: Traffic, devTools: CDPSession) {
    [this.context, this.reach, this.traffic, this.devTools] = [context, reach, traffic, devTools];
    traffic.watch(context);
    context.setDefaultTimeout(0);
    context.on('dialog', (dialog) => void this.answer(dialog).catch(() => {}));
    context.on('page', (page) => {
      if (context.pages().length > MAX_TABS) return void page.close().catch(() => {});
      traffic.watchPage(page);
      this.startAfresh();
      page.on('close', () => this.startAfresh());
      page.on('framenavigated', (frame) => frame === this.front?.mainFrame() && this.startAfresh());
    });
  }

  get front(): Page | undefined {
    return this.context.pages().at(-1);
  }

  get url(): URL | undefined {
    const address = this.front?.url();
    return address?.startsWith('http') ? new URL(address) : undefined;
  }

  /** What went wrong is in the traffic's news. */
  async go(url: URL): Promise<void> {
    // Within a site the tab stays, for what the site has stored in it.
    const kept = this.url?.origin === url.origin ? this.front : undefined;
    await Promise.all(this.context.pages().map((page) => page !== kept && page.close()));
    this.traffic.takeNews();
    this.lastUrl = url;
    const page = kept ?? (await this.context.newPage());
    const isAgain = page.url() === url.href;
    await (isAgain && url.hash
      ? page.reload({ waitUntil: 'commit' })
      : page.goto(url.href, { waitUntil: 'commit' })
    ).catch((error: Error) => {
      if (!/net::ERR_|Download is starting|interrupted by another/.test(error.message)) throw error;
    });
  }

  /** Resolves to whether the page in front has loaded. */
  settle(limitMs: number): Promise<boolean> {
    return this.traffic.settle(limitMs, async () => {
      const { front } = this;
      const state = await front?.evaluate<string>('document.readyState').catch(() => 'loading');
      // Playwright tells of a pop-up only once that has a document.
      const { targetInfos } = await this.devTools.send('Target.getTargets', { filter: [{ type: 'page' }] });
      const isOpening = front !== this.front || targetInfos.length > this.context.pages().length;
      return isOpening ? 'loading' : (state ?? 'complete');
    });
  }

  async look(): Promise<View> {
    const page = this.front;
    if (!page || !(this.url || /^(?:about|blob):/.test(page.url())))
      throw new Failure('failed', 'No page is open. Call browser_open with its URL.');
    const tree = (await page.ariaSnapshotJSON({ mode: 'ai' })) as AriaNode[];
    const filled = nodesIn({ children: tree }).filter(
      ({ role, text, children }) => role === 'textbox' && (text || children),
    );
    await Promise.all(filled.map((node) => hidePassword(node, page)));
    return { ...outlineOf(tree, this.numbers), page, url: new URL(page.url()), title: await page.title() };
  }

  async close(): Promise<void> {
    this.traffic.close();
    await this.context.close();
  }

  private startAfresh(): void {
    this.numbers = new Map();
    this.described = undefined;
  }

  private answer(dialog: Dialog): Promise<void> {
    const [type, message] = [dialog.type(), dialog.message()];
    if (type === 'beforeunload') return dialog.accept();
    if (type === 'confirm' && message === this.confirmation.approved) {
      this.confirmation = {};
      return dialog.accept();
    }
    if (type === 'confirm') this.confirmation = { cancelled: message };
    this.traffic.note('remarks', type === 'alert' ? `The page said: ${message}` : `This was cancelled: ${message}`);
    return dialog.dismiss();
  }
}

async function hidePassword(node: AriaNode, page: Page): Promise<void> {
  // A field that takes no clicks has no ref, so its type cannot be asked for.
  const field = node.ref ? page.locator(`aria-ref=${node.ref}`) : undefined;
  const type = field ? await field.getAttribute('type', { timeout: 2000 }).catch(() => 'password') : 'password';
  if (type?.toLowerCase() === 'password') node.text = '(hidden)';
}
