import { isLocal } from '../../browser/reach.js';
import { webUrl } from '../../web/address.js';

/** A whole URL from an address as people and small models write it. A path leads on from the `open` page. */
export function wholeAddress(asked: string, open?: URL): string {
  const text = asked
    .trim()
    .replace(/^[<"'`]|[>"'`]$/g, '')
    .replace(/^(?:port |:)?(?=\d{2,5}(?:\/|$))/i, 'localhost:')
    // Servers print these as their address.
    .replace(/^(https?:\/\/)?(?:0\.0\.0\.0|\[::\])(?=[:/]|$)/i, '$1localhost');
  if (open && /^(?:\.{0,2}\/|[?#])/.test(text)) return new URL(text, open).href;
  if (/^[a-z][a-z\d+.-]*:(?!\d)/i.test(text)) return text;
  // A development server seldom has a certificate.
  return URL.canParse(`http://${text}`) && isLocal(new URL(`http://${text}`)) ? `http://${text}` : text;
}

/** Unlike a page that is only read, an application may need what follows the `#`. */
export function withHash(url: URL, address: string): URL {
  return Object.assign(new URL(url), { hash: /#.*/s.exec(address)?.[0] ?? '' });
}

export const pageUrl = (address: string): URL => withHash(webUrl(address), address);
