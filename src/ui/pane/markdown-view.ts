import { Markdown, type MarkdownTheme } from '@earendil-works/pi-tui/dist/components/markdown.js';
import { setCapabilities } from '@earendil-works/pi-tui/dist/terminal-image.js';
import { paragraph } from '../../text/columns.js';
import { withLiteralMarks } from '../literal-marks.js';
import { exactRows } from '../text/exact-rows.js';
import type { Theme } from '../text/theme.js';
import type { Block } from './markdown-blocks.js';

/** Lines of prose are hard to follow beyond this. */
const MAX_PROSE_WIDTH = 110;
/** The renderer recurses once for each level of quoting or listing, with less room each time. */
const NESTED_TOO_DEEP = /^(?:>\s*|[-*+]\s+|\d+[.)]\s+){5}/;
/** The renderer would swallow this as the definition of a link. */
const LINK_DEFINITION = /^\[[^\]]+\]:/;

// A terminal hyperlink would hide where it leads.
setCapabilities({ images: null, trueColor: false, hyperlinks: false });

/** The block's text must be printable already. */
export function blockRows({ kind, text }: Block, width: number, theme: Theme): string[] {
  if (kind === 'gap') return [''];
  if (kind === 'code') {
    return exactRows(text.replaceAll('\t', '    '), { width, theme, gutters: ['   ', '   '], style: theme.cyan });
  }
  const source = text.trimStart();
  const margin = ' '.repeat(1 + Math.min(text.length - source.length, Math.floor(width / 4)));
  if (NESTED_TOO_DEEP.test(source) || LINK_DEFINITION.test(source)) return paragraph(source, width, margin);
  const room = (kind === 'table' ? width : Math.min(width, MAX_PROSE_WIDTH)) - margin.length;
  const rows = new Markdown(withLiteralMarks(source), 0, 0, markdownTheme(theme))
    .render(room)
    .map((row) => margin + row.trimEnd());
  return kind === 'table' ? withFewerRules(rows) : rows;
}

/** Where each row of a table takes one line, only the rule below the head is needed. */
function withFewerRules(rows: string[]): string[] {
  const starts = rows.map((row) => row.trimStart()[0]);
  if (starts.some((start, index) => start === '│' && starts[index + 1] === '│')) return rows;
  return rows.filter((_, index) => starts[index] !== '├' || index === starts.indexOf('├'));
}

function markdownTheme(theme: Theme): MarkdownTheme {
  return {
    heading: theme.bold,
    link: String,
    linkUrl: theme.dim,
    code: theme.level > 0 ? theme.cyan : (code) => `\`${code}\``,
    codeBlock: theme.cyan,
    codeBlockBorder: theme.dim,
    quote: String,
    quoteBorder: theme.dim,
    hr: theme.dim,
    listBullet: theme.dim,
    bold: theme.bold,
    italic: theme.italic,
    strikethrough: theme.level > 0 ? theme.strikethrough : (text) => `~~${text}~~`,
    underline: theme.underline,
  };
}
