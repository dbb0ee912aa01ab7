import { parseHTML } from 'linkedom';

/** What is used of an element. TypeScript's own DOM types would declare a browser's globals everywhere. */
export interface Element {
  nodeName: string;
  innerHTML: string;
  textContent: string;
  parentElement: Element | null;
  getAttribute(name: string): string | null;
  setAttribute(name: string, value: string): void;
  removeAttribute(name: string): void;
  querySelector(selector: string): Element | null;
  querySelectorAll(selector: string): Element[];
  matches(selector: string): boolean;
  closest(selector: string): Element | null;
  after(text: string): void;
  replaceWith(text: string): void;
  remove(): void;
}

/** Everything lands in the body: linkedom does not supply the outer tags that a page may leave out. */
export function parseDocument(html: string): { body: Element } {
  const inner = html.replace(/<(?:\/?(?:html|head|body)|!doctype)(?:\s[^<>]*)?>/gi, '');
  return parseHTML(`<html><head></head><body>${inner}</body></html>`).document;
}

export function textIn(element: Element | null): string {
  return element?.textContent.replace(/\s+/g, ' ').trim() ?? '';
}

export function plainTexts(fragments: string[]): string[] {
  return fragments.map((fragment) => textIn(parseDocument(fragment).body));
}
