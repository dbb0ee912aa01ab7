import type { WebSettings } from '../config/sections/web.js';
import { isLoopback } from '../core/loopback.js';
import { checkHost, isAllowed } from '../web/address.js';

/** The session's side of the rules. Each is asked anew for every connection. */
export interface Rules {
  settings(): WebSettings;
  isOffline(): boolean;
  hasConsent(host: string): boolean;
  /** Puts what leaves the machine in the audit log. */
  record(host: string, text: string): void;
}

export const isLocal = ({ hostname }: URL): boolean => isLoopback(hostname) || hostname.endsWith('.localhost');

/** Which hosts the pages may contact. Where a name leads is the guard's to check. */
export class Reach {
  /** No page from another machine has been in front. Only then can a development server be reached. */
  isAtHome = true;
  readonly rules: Rules;
  private readonly servers = new Set<string>();
  /** These hold until another site is opened. */
  private readonly hosts = new Set<string>();
  private readonly offered = new Set<string>();
  private site: string | undefined;

  constructor(rules: Rules) {
    this.rules = rules;
  }

  permits(url: URL): boolean {
    if (isLocal(url)) return this.isAtHome && (this.servers.has(url.host) || this.isListed(url));
    return !this.rules.isOffline() && (this.hosts.has(url.host) || this.rules.hasConsent(url.host));
  }

  isListed(url: URL): boolean {
    return isAllowed(url, this.rules.settings().allow_hosts);
  }

  /** The user has approved opening it. */
  visit(url: URL): void {
    if (url.host !== this.site) {
      this.hosts.clear();
      this.offered.clear();
    }
    this.site = url.host;
    this.grant(url);
  }

  grant(url: URL): void {
    if (isLocal(url)) this.servers.add(url.host);
    // A standing consent can be withdrawn, and no copy may outlast it.
    else if (!this.rules.hasConsent(url.host)) this.hosts.add(url.host);
  }

  /** Of the hosts that a page was kept from, those to ask the user about. None comes twice for a site. */
  takeOffers(wanted: readonly URL[], most: number): URL[] {
    const offers = wanted.filter((url) => !this.offered.has(url.host) && this.mayOffer(url)).slice(0, most);
    for (const { host } of offers) this.offered.add(host);
    return offers;
  }

  private mayOffer(url: URL): boolean {
    if (isLocal(url)) return this.isAtHome;
    try {
      checkHost(url, this.rules.settings().allow_hosts);
      return !this.rules.isOffline();
    } catch {
      return false;
    }
  }
}
