import { Gate } from '../../agent/gate/gate.js';
import type { CallScope, TurnScope } from '../../agent/scope.js';
import { oneLine } from '../../agent/wording/request.js';
import { type Action, aim, perform, type Typing } from '../../browser/action.js';
import { Browser } from '../../browser/browser.js';
import { findChromium } from '../../browser/find.js';
import { isLocal } from '../../browser/reach.js';
import type { Tabs } from '../../browser/tabs.js';
import type { News } from '../../browser/traffic.js';
import type { Proposal } from '../../core/approval.js';
import type { CopilotEvent } from '../../core/events.js';
import { Failure } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';
import { printable } from '../../privacy/control-characters.js';
import { PLACEHOLDER } from '../../privacy/secrets/placeholder.js';
import type { BrowserCapabilities } from '../../registry/capabilities/browser.js';
import type { ToolResult } from '../../registry/contract.js';
import { isAllowed, urlToSend } from '../../web/address.js';
import { pageUrl, wholeAddress, withHash } from './address.js';
import { keepScreenshot } from './screenshot.js';
import { findingsOf, sightForModel } from './wording.js';

const MAX_REDIRECTS = 5;
/** A script that was let in may ask for further hosts. */
const MAX_RELOADS = 2;
const MAX_OFFERED_HOSTS = 12;
/** On a real site these may cost money or data, so they take a typed yes. */
const GRAVE = /\b(?:delete|erase|destroy|buy|pay|purchase|transfer|(?:place|confirm|submit) (?:\w+ )?order)\b/i;

type Next = (call: CallScope, approved: Proposal) => Promise<ToolResult>;

/** The browser tools of one session: which card each step takes, and what follows its approval. */
export class Browsing {
  private readonly browser: Browser;
  private readonly environment: Environment;
  /** What the open card stands for. The handler starts afresh after each card. */
  private next: Next | undefined;

  constructor({ settings, outbound, permissions }: TurnScope, environment: Environment) {
    this.environment = environment;
    this.browser = new Browser(
      {
        settings: () => settings.web,
        isOffline: () => outbound.isOffline,
        hasConsent: (host) => permissions.online || outbound.hasConsent(host),
        record: (destination, text) => outbound.record({ destination, text }),
      },
      environment,
    );
  }

  get isOpen(): boolean {
    return this.browser.tabs?.url !== undefined;
  }

  capabilities(call: CallScope): BrowserCapabilities {
    const run = async (start: () => Promise<ToolResult>): Promise<ToolResult> => {
      const { next } = this;
      this.next = undefined;
      return (call.approved && next ? next(call, call.approved) : start()).catch((error: unknown) => {
        // A message may quote the page.
        throw error instanceof Failure ? new Failure(error.kind, printable(error.message)) : error;
      });
    };
    const tabs = (): Tabs | undefined => this.browser.tabs;
    return {
      open: (url) => run(() => this.proposeOpening(wholeAddress(url, tabs()?.url ?? tabs()?.lastUrl), call)),
      read: (find) => run(() => this.describe(call, { find })),
      click: (element) => run(() => this.proposeAction(element, undefined, call)),
      type: (element, text, submit) => run(() => this.proposeAction(element, typingOf(text, submit, call.scope), call)),
      screenshot: () => run(() => this.screenshot(call)),
    };
  }

  onEvent({ type }: CopilotEvent): void {
    if (type === 'forgotten') void this.close();
    // A consent may have been withdrawn.
    if (type === 'status') this.browser.tabs?.traffic.guard.enforce();
  }

  close(): Promise<void> {
    return this.browser.close();
  }

  private propose(proposal: Proposal, next: Next): ToolResult {
    this.next = next;
    return { action: 'propose', proposal };
  }

  private async proposeOpening(address: string, call: CallScope, redirects = 0): Promise<ToolResult> {
    const { vault, settings } = call.scope;
    const program = findChromium(this.environment, settings.web.browser, call.place.cwd);
    if (program instanceof Failure) throw program;
    const local = URL.canParse(address) && isLocal(new URL(address)) && pageUrl(address);
    if (local) {
      const open = (now: CallScope): Promise<ToolResult> => this.open(local, program, now, redirects);
      if (this.browser.tabs?.reach.permits(local) || isAllowed(local, settings.web.allow_hosts)) return open(call);
      const summary = `Open ${local.href} in the browser, and let it reach ${local.host} on this machine`;
      return this.propose({ kind: 'other', summary, risk: 'read' }, open);
    }
    const url = withHash(urlToSend(address, vault, settings.web.allow_hosts), address);
    return this.propose({ kind: 'send', destination: url.host, text: url.href }, (now, approved) => {
      const edited = wholeAddress(approved.kind === 'send' ? approved.text : url.href);
      // The user's edit may name another host than the card did.
      if (pageUrl(edited).host !== url.host) return this.proposeOpening(edited, now);
      return this.open(pageUrl(edited), program, now, redirects);
    });
  }

  private async open(url: URL, program: string, call: CallScope, redirects: number): Promise<ToolResult> {
    const { scope } = call;
    await this.browser.prepare(url, program, scope.signal);
    for (let reloads = 0; ; reloads++) {
      const load = async (tabs: Tabs): Promise<boolean> => {
        await tabs.go(url);
        return tabs.settle(shareOfLimit(scope));
      };
      const isLoaded = await this.browser.step(scope.signal, load, url);
      if (reloads === MAX_RELOADS || !(await this.offerHosts(scope)))
        return this.describe(call, { isLoaded, redirects });
    }
  }

  /** Asks about the other hosts that the page needs. Resolves to whether any was allowed. A no ends nothing. */
  private async offerHosts(scope: TurnScope): Promise<boolean> {
    const { tabs } = this.browser;
    if (!tabs?.url) return false;
    const wanted = [...tabs.traffic.news.withheld.values()].flatMap(({ url, isNeeded }) => (isNeeded ? url : []));
    const offers = tabs.reach.takeOffers(wanted, MAX_OFFERED_HOSTS);
    if (offers.length === 0) return false;
    const items = offers.map((url) => (isLocal(url) ? `${url.host}, on this machine` : url.host));
    const summary = `Let the page at ${tabs.url.host} contact ${items.length === 1 ? 'this host' : 'these hosts'} too`;
    const answer = await new Gate(scope).ask({
      proposal: { kind: 'other', summary, verb: 'allow', items },
      notes: ['the page can send them what it holds', 'with no, it goes on without them'],
      warnings: [],
    });
    const allowed = answer.choice === 'approve' ? offers.filter((_, index) => !answer.leftOut?.includes(index)) : [];
    for (const url of allowed) tabs.reach.grant(url);
    return allowed.length > 0;
  }

  private async proposeAction(element: string, typing: Typing | undefined, { scope }: CallScope): Promise<ToolResult> {
    const action = await this.browser.step(scope.signal, (tabs) => aim(tabs, element, typing));
    const hasSecret = typing && (typing.shown.match(PLACEHOLDER) || typing.shown !== typing.text);
    if (hasSecret && !isLocal(action.url))
      throw new Failure('failed', `That text holds a secret, and none is sent to ${action.url.host}. Tell the user.`);
    return this.cardFor(action);
  }

  private cardFor(action: Action, question?: string): ToolResult {
    const isGrave = !isLocal(action.url) && !action.typing && GRAVE.test(action.control.label);
    const summary =
      question === undefined
        ? action.summary
        : `Answer OK to ${JSON.stringify(oneLine(question, 300))}, by doing this again: ${action.summary}`;
    return this.propose({ kind: 'other', summary: printable(summary), risk: isGrave ? 'danger' : 'change' }, (now) =>
      this.act(action, question, now),
    );
  }

  private async act(action: Action, question: string | undefined, call: CallScope): Promise<ToolResult> {
    const { scope } = call;
    const { isDone, isLoaded, cancelled } = await this.browser.step(scope.signal, async (tabs, givenUp) => {
      tabs.confirmation = { approved: question };
      const isDone = await perform(tabs, action, shareOfLimit(scope), givenUp);
      if (isDone && !isLocal(action.url)) scope.outbound.record({ destination: action.url.host, text: action.summary });
      const isLoaded = await tabs.settle(shareOfLimit(scope));
      const { cancelled } = tabs.confirmation;
      tabs.confirmation = {};
      return { isDone, isLoaded, cancelled };
    });
    if (isDone && cancelled !== undefined && question === undefined) {
      this.browser.tabs?.traffic.news.remarks.clear();
      return this.cardFor(action, cancelled);
    }
    const hasGained = isDone && (await this.offerHosts(scope));
    const result = await this.describe(call, { isLoaded, isAfterAction: true });
    if (result.action !== 'result') return result;
    if (!isDone)
      return {
        action: 'error',
        message: `The page changed after the card was shown, so nothing was done.\n${result.output}`,
      };
    const again = hasGained ? '\nThe user has now allowed more hosts, so it may work if it is done again.' : '';
    return { action: 'result', output: `Done. ${result.output}${again}` };
  }

  private async describe(
    call: CallScope,
    {
      find,
      isLoaded = true,
      isAfterAction,
      redirects = 0,
    }: { find?: string; isLoaded?: boolean; isAfterAction?: boolean; redirects?: number },
  ): Promise<ToolResult> {
    const { scope } = call;
    const { tabs } = this.browser;
    const news = tabs?.traffic.takeNews();
    if (news?.navigation?.isWithheld) return this.follow(news.navigation, call, redirects);
    if (news?.navigation?.error) throw loadFailure(news.navigation);
    if (news?.remarks.size && !tabs?.url) throw new Failure('failed', oneLine([...news.remarks].join(' '), 200));
    const view = await this.browser.step(scope.signal, (now) => now.look());
    if (!tabs || !news) throw new Failure('failed', 'The page has closed. Open it again.');
    const isOwn = isLocal(view.url) || tabs.reach.isListed(view.url);
    const before = isAfterAction ? tabs.described : undefined;
    const sight = { view, news, find, isLoaded, isOwn, isAfterAction, before };
    tabs.described = view.lines;
    const message = [...(news.navigation ? [`Page: ${oneLine(view.url.href, 200)}`] : []), ...findingsOf(sight)].join(
      '\n',
    );
    if (message) scope.emit({ type: 'notice', message });
    return { action: 'result', output: sightForModel(sight, scope) };
  }

  /** The page went on to a host that needs a card of its own. */
  private async follow(
    { url, method }: NonNullable<News['navigation']>,
    call: CallScope,
    redirects: number,
  ): Promise<ToolResult> {
    if (isLocal(url) && !this.browser.tabs?.reach.isAtHome)
      throw new Failure(
        'failed',
        `The page leads to ${url.host}, on this machine, which a page from elsewhere may not reach.`,
      );
    if (method !== 'GET')
      throw new Failure('failed', `The form goes to ${url.host}, which the user has not allowed, so it was not sent.`);
    if (redirects >= MAX_REDIRECTS)
      throw new Failure('failed', `The page redirects more than ${MAX_REDIRECTS} times. Try another page.`);
    call.scope.emit({ type: 'notice', message: `The page leads to ${url.host}.` });
    return this.proposeOpening(url.href, call, redirects + 1);
  }

  private async screenshot(call: CallScope): Promise<ToolResult> {
    const { scope } = call;
    const shot = await this.browser.step(scope.signal, async (tabs) => {
      const { page, url } = await tabs.look();
      return { name: `screenshot of ${url.host}`, data: await page.screenshot() };
    });
    const path = await keepScreenshot(shot.data, this.environment);
    scope.emit({ type: 'notice', message: `Screenshot: ${path}` });
    return { action: 'result', output: `Saved as ${path}`, pictures: [shot] };
  }
}

/** For one wait within a step, which so ends in time to say what there is. */
const shareOfLimit = ({ settings }: TurnScope): number => (settings.web.timeout * 1000) / 3;

function typingOf(given: string, submit: boolean, { vault }: TurnScope): Typing {
  const text = submit ? given.replace(/\n$/, '') : given;
  const { text: real, unresolved } = vault.restore(text);
  if (unresolved.length > 0) throw new Failure('failed', `The value of ${unresolved[0]} is not known. Ask the user.`);
  return { shown: vault.redact(text).text, text: real, submit };
}

function loadFailure({ url, status = 0, error = '' }: NonNullable<News['navigation']>): Failure {
  if (!error.startsWith('net::')) return new Failure('failed', error);
  if (/AUTH/.test(error))
    return new Failure('failed', `${url.origin} wants an HTTP login, which the browser cannot give. Tell the user.`);
  if (status >= 400) return new Failure('failed', `${oneLine(url.href, 200)} answered HTTP ${status}, with no page.`);
  const cure = /CERT/.test(error)
    ? 'Its certificate is not trusted.'
    : /SSL/.test(error)
      ? 'It may speak only http.'
      : 'Check the URL and the server.';
  return new Failure('failed', `${url.origin} did not load (${error}). ${cure}`);
}
