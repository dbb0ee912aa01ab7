import type { CallScope, TurnScope } from '../../agent/scope.js';
import { Failure } from '../../core/failure.js';
import { printable } from '../../privacy/control-characters.js';
import type { WebCapabilities } from '../../registry/capabilities/web.js';
import type { ToolResult } from '../../registry/contract.js';
import { urlToSend, webUrl } from '../../web/address.js';
import type { Visit } from '../../web/http.js';
import { readPage } from '../../web/read-page.js';
import { checkQuery, searchDestination, searchWeb } from '../../web/search/search.js';
import { MAX_PAGE_CHARACTERS, pageForModel, resultsForModel } from './wording.js';

/** All of a search's URLs would push the answer off a narrow pane. */
const URLS_IN_FULL = 3;

/** The redirects that led to the URL on a turn's open card. The handler starts afresh after each card. */
const underWay = new WeakMap<TurnScope, number>();

export function capabilities(call: CallScope): WebCapabilities {
  return {
    search: (query) => search(query, call).catch(rethrowPrintable),
    read: (url) => read(url, call).catch(rethrowPrintable),
  };
}

async function search(query: string, { scope, approved }: CallScope): Promise<ToolResult> {
  const destination = searchDestination(scope.settings.web);
  if (approved?.kind !== 'send' || approved.destination !== destination) {
    checkQuery(query);
    return { action: 'propose', proposal: { kind: 'send', destination, text: query.trim() } };
  }
  const hits = await searchWeb(approved.text, visitOf(scope), scope.stateFolder);
  const found = `The search for "${printable(approved.text)}" found`;
  if (hits.length === 0) return { action: 'result', output: `${found} no results. Try fewer or other words.` };
  const { output, shown } = resultsForModel(hits, scope.thread);
  const urls = shown.map(({ url }) => url);
  const otherHosts = new Set(urls.slice(URLS_IN_FULL).map((url) => new URL(url).host));
  const rest = otherHosts.size > 0 ? [`and more on ${[...otherHosts].join(', ')}`] : [];
  scope.emit({ type: 'notice', message: [`${found}:`, ...urls.slice(0, URLS_IN_FULL), ...rest].join('\n') });
  return { action: 'result', output };
}

async function read(asked: string, { scope, approved }: CallScope): Promise<ToolResult> {
  if (approved?.kind !== 'send') return proposeRead(asked, scope);
  const url = webUrl(approved.text);
  // The user's edit names another host than the card did.
  if (url.host !== approved.destination) return proposeRead(approved.text, scope);
  const page = await readPage(url, visitOf(scope), underWay.get(scope));
  if ('movedTo' in page) {
    scope.emit({ type: 'notice', message: `${url.host} redirects to ${page.movedTo.host}.` });
    return proposeRead(page.movedTo.href, scope, page.redirects);
  }
  if (!page.text.trim()) {
    throw new Failure('failed', `${page.url.href} has no text. It may need JavaScript. Try another page.`);
  }
  scope.emit({ type: 'notice', message: `Source: ${page.url.href}` });
  scope.vault.learn(page.text.slice(0, MAX_PAGE_CHARACTERS));
  return { action: 'result', output: pageForModel(page, scope.thread) };
}

function proposeRead(address: string, scope: TurnScope, redirects = 0): ToolResult {
  const url = urlToSend(address, scope.vault, scope.settings.web.allow_hosts);
  underWay.set(scope, redirects);
  return { action: 'propose', proposal: { kind: 'send', destination: url.host, text: url.href } };
}

function visitOf({ settings, signal }: TurnScope): Visit {
  return { settings: settings.web, signal };
}

/** A message may quote a server. */
function rethrowPrintable(error: unknown): never {
  throw error instanceof Failure ? new Failure(error.kind, printable(error.message)) : error;
}
