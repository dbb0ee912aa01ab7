import mammoth from 'mammoth';
import { decode } from '../system/text.js';
import type { Member } from './archives.js';
import type { Part } from './document.js';
import { damaged, Unreadable } from './unreadable.js';
import { walkXml } from './xml.js';

/** As plain text, with Markdown's marks for headings, lists, links and tables. */
export async function readDocx(members: ReadonlyMap<string, Member>): Promise<Part> {
  // Given the bytes, the library would unpack them itself, with no limit.
  const file = {
    exists: (name: string) => members.has(name),
    read: async (name: string) => decode((await members.get(name)?.read()) ?? Buffer.alloc(0))?.text,
  };
  const options = {
    convertImage: mammoth.images.imgElement(async () => ({ src: '' })),
    styleMap: 'p.Title => h1:fresh',
  };
  const { value: html } = await mammoth.convertToHtml({ file } as never, options).catch((error: unknown) => {
    throw damaged('Word file', error);
  });
  const text = textOf(html);
  if (text) return { path: '', text };
  if (!html.includes('<img')) return { path: '', text: '' };
  throw new Unreadable('has no text: it holds only pictures, as a scan does. Save it as a PDF, and run ocrmypdf.');
}

function textOf(html: string): string {
  const pieces: string[] = [];
  /** The last number of each open list. One of bullets has none. */
  const lists: (number | undefined)[] = [];
  let [cellDepth, link] = [0, ''];
  const endLine = (): void => {
    if (!/\n$|^$|^ *(?:-|\d+\.|\|) $/.test(pieces.at(-1) ?? '')) pieces.push(cellDepth > 0 ? ' ' : '\n');
  };
  walkXml(html, {
    open(tag, { href = '', alt, colspan = '1' }) {
      if (/^(?:p|h\d|li|tr|br)$/.test(tag)) endLine();
      if (/^h\d$/.test(tag) && cellDepth === 0) pieces.push(`${'#'.repeat(Number(tag[1]))} `);
      if (tag === 'ul' || tag === 'ol') lists.push(tag === 'ol' ? 0 : undefined);
      if (tag === 'li') {
        const last = lists.pop();
        pieces.push(`${'  '.repeat(lists.length)}${last === undefined ? '-' : `${last + 1}.`} `);
        lists.push(last === undefined ? last : last + 1);
      }
      if (/^t[dh]$/.test(tag) && cellDepth++ === 0) pieces.push(...Array(Math.min(Number(colspan), 64)).fill('| '));
      if (tag === 'a') link = href.startsWith('#') ? '' : href;
      if (tag === 'img' && alt) pieces.push(`[picture: ${alt}]`);
    },
    text: (text) => pieces.push(text),
    close(tag) {
      if (tag === 'ul' || tag === 'ol') lists.pop();
      if (tag === 'a' && link && pieces.at(-1) !== link) pieces.push(` (${link})`);
      if (tag === 'a' && pieces.at(-1) === '↑') pieces.pop();
      if (/^t[dh]$/.test(tag) && --cellDepth === 0) pieces.push(' ');
      if (tag === 'tr' && cellDepth === 0) pieces.push('|\n');
    },
  });
  return pieces.join('').trim();
}
