import { Readability } from '@mozilla/readability';
import TurndownService from 'turndown';
import { isHttp } from '../address.js';
import { type Element, parseDocument, textIn } from './dom.js';

/** Past these, Readability and Turndown take many seconds or overflow the stack. */
const MAX_DEPTH = 150;
const MAX_ELEMENTS = 30_000;
const UNSEEN = 'title, meta, link, script, style, template, noscript, svg, iframe, object, select, [hidden]';
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;
const FURNITURE = 'nav, footer, [role=navigation], [role=contentinfo], .headerlink';
const BLOCKS = 'p, div, li, tr, br, pre, dt, dd, h1, h2, h3, h4, h5, h6';

/** The title and the main text of a page. */
export function pageMarkdown(html: string, url: string): string {
  const document = parseDocument(html);
  const { body } = document;
  const title = textIn(body.querySelector('title'));
  for (const element of body.querySelectorAll(`${UNSEEN}, ${FURNITURE}`)) element.remove();
  for (const element of body.querySelectorAll('[style]')) {
    if (HIDING_STYLE.test(element.getAttribute('style') ?? '')) element.remove();
  }
  const text = isTooIntricate(body) ? bareText(body) : converter().turndown(mainPart(document, url));
  const isTitled = /^#+ (.*)/.exec(text)?.[1] === title;
  return title && text && !isTitled ? `# ${title}\n\n${text}` : text;
}

function isTooIntricate(body: Element): boolean {
  const elements = body.querySelectorAll('*');
  const depths = new Map<Element | null, number>();
  for (const element of elements) {
    const depth = (depths.get(element.parentElement) ?? 0) + 1;
    if (depth > MAX_DEPTH) return true;
    depths.set(element, depth);
  }
  return elements.length > MAX_ELEMENTS;
}

function bareText(body: Element): string {
  for (const block of body.querySelectorAll(BLOCKS)) block.after('\n');
  for (const cell of body.querySelectorAll('td, th')) cell.after(' ');
  const lines = body.textContent.split('\n').map((line) => line.trimEnd());
  return lines.filter(Boolean).join('\n');
}

function mainPart(document: { body: Element }, url: string): string {
  const { body } = document;
  const base = absolute(body.querySelector('base')?.getAttribute('href') ?? '', url) ?? url;
  for (const link of body.querySelectorAll('a[href]')) {
    const href = link.getAttribute('href') ?? '';
    const target = href.startsWith('#') ? undefined : absolute(href, base);
    if (target) link.setAttribute('href', target);
    else link.removeAttribute('href');
  }
  for (const image of body.querySelectorAll('img')) image.replaceWith(image.getAttribute('alt') ?? '');
  for (const block of body.querySelectorAll('pre')) {
    for (const lineBreak of block.querySelectorAll('br')) lineBreak.replaceWith('\n');
    // Readability drops what has a class such as `comment`, which a highlighter gives to parts of the code.
    const code = block.textContent;
    block.textContent = code;
  }
  // Readability changes the document, so what it may miss is taken first.
  const marked = body.querySelector('main, [role=main]');
  const whole = textIn(marked) && marked ? marked : body;
  const [wholeHtml, wholeLength] = [whole.innerHTML, textIn(whole).length];
  const article = new Readability(document).parse();
  // It picks one block of prose, which loses most of an index or a reference page.
  return article?.content && (article.length ?? 0) >= wholeLength / 3 ? article.content : wholeHtml;
}

function absolute(href: string, base: string): string | undefined {
  const url = URL.canParse(href, base) ? new URL(href, base) : undefined;
  return url && isHttp(url) ? url.href : undefined;
}

function converter(): TurndownService {
  const service = new TurndownService({ headingStyle: 'atx', bulletListMarker: '-' });
  // A model would copy the backslashes into its commands.
  service.escape = (text) => text;
  service.addRule('code', { filter: 'pre', replacement: (_, node) => codeBlock(node.textContent ?? '') });
  service.addRule('cell', {
    filter: ['td', 'th'],
    replacement: (content) =>
      content.includes('```') ? `\n\n${content}\n\n` : ` ${content.trim().replace(/\s+/g, ' ')} |`,
  });
  service.addRule('row', { filter: 'tr', replacement: (content) => `\n|${content}\n` });
  service.addRule('rows', { filter: ['thead', 'tbody', 'tfoot'], replacement: (content) => content });
  return service;
}

function codeBlock(code: string): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `\n\n${fence}\n${code.trimEnd()}\n${fence}\n\n`;
}
