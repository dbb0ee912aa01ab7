import { argumentsOf, unescaped } from './escapes.js';
import { isMdocText, mdocText } from './mdoc.js';

/** A paragraph, or an item of a list with all its paragraphs. */
export interface ManualParagraph {
  /** In capitals, such as `SYNOPSIS`. */
  section: string;
  /** What the item is about, such as `-o, --output=FILE`. Empty for a paragraph. */
  tag: string;
  text: string;
}

const ONE_FONT = /^(B|I|SM|SB|SY|UR|URL|MT|nop)$/;
const TWO_FONTS = /^[BIR]{2}$/;
const PARAGRAPH = /^(PP|LP|P|HP|YS|El)$/;
const BREAK = /^(br|sp|Sp|Pp|nf|fi|EX|EE|Bd|Ed|D1|Dl)$/;
const MAX_TAG_LENGTH = 200;

/** Reads the source of a manual page, in man or mdoc macros. It lays nothing out, and skips the page's own macros. */
export function readRoff(source: string, pageName: string): ManualParagraph[] {
  const reader = new Reader(pageName);
  let inDefinition = false;
  for (const raw of withOwnDashes(source)
    .replace(/(?<!\\)\\\r?\n/g, '')
    .split(/\r?\n/)) {
    const line = raw.replace(/(?<!\\)\\["#].*/, '');
    const [, macro, rest = ''] = /^[.']\s*(\S*)\s*(.*)/.exec(line) ?? [];
    if (inDefinition) inDefinition = macro !== '.';
    else if (macro === undefined) reader.write(line);
    else if (/^(de1?|am|ig)$/.test(macro)) inDefinition = true;
    else reader.request(macro, argumentsOf(rest));
  }
  return reader.finish();
}

/** Some pages define a string for the dashes of a flag, and write `\*=dry-run`. */
function withOwnDashes(source: string): string {
  const [, name, dashes = ''] = /^\.ds (\S) ((?:\\[-^]){1,4})$/m.exec(source) ?? [];
  return name ? source.replaceAll(`\\*${name}`, dashes) : source;
}

class Reader {
  private readonly entries: ManualParagraph[] = [];
  private entry: ManualParagraph = { section: '', tag: '', text: '' };
  /** Where the next line of text goes. `long tag` lasts until mdoc's `.Xc`. */
  private target: 'text' | 'tag' | 'long tag' | 'heading' = 'text';
  private keepsLines = false;
  private indent = 0;

  constructor(private readonly pageName: string) {}

  request(macro: string, args: string[]): void {
    if (/^(SH|Sh)$/.test(macro)) {
      this.start('heading');
      this.indent = 0;
      if (args.length > 0) this.write(args.join(' '));
    } else if (/^(SS|Ss)$/.test(macro)) this.start('text', args.join(' '));
    else if (macro === 'TP' || macro === 'TQ') this.start('tag');
    else if (macro === 'IP') this.indented(args[0] ?? '');
    else if (macro === 'It') this.item(args);
    else if (macro === 'RS') this.stepIn();
    else if (macro === 'RE') this.indent = Math.max(0, this.indent - 1);
    else if (PARAGRAPH.test(macro)) this.paragraph();
    else if (ONE_FONT.test(macro) && args.length > 0) this.write(args.join(' '));
    else if (TWO_FONTS.test(macro)) this.write(args.join(''));
    else if (macro === 'MR') this.write(`${args[0]}(${args[1]})`);
    else if (macro === 'OP') this.write(`[${args.join(' ')}]`);
    else this.inline(macro, args);
  }

  write(roff: string): void {
    const text = unescaped(roff).trim();
    if (this.target === 'text') this.entry.text += text + (this.keepsLines || !text ? '\n' : ' ');
    else if (this.target === 'heading') this.entry.section = text.toUpperCase();
    else this.entry.tag += `${text} `;
    if (text && this.target !== 'long tag' && !roff.endsWith('\\c')) this.target = 'text';
  }

  finish(): ManualParagraph[] {
    this.start('text');
    return this.entries;
  }

  private inline(macro: string, args: string[]): void {
    if (/^(nf|EX|Bd|fi|EE|Ed)$/.test(macro)) this.keepsLines = /nf|EX|Bd/.test(macro);
    if (macro === 'Pp' && !this.entry.tag) this.start('text');
    if (BREAK.test(macro) || (macro === 'Nm' && this.entry.section === 'SYNOPSIS')) this.entry.text += '\n';
    if (isMdocText(macro)) this.write(mdocText([macro, ...args], this.pageName));
    else if (!BREAK.test(macro)) this.ownMacro(macro, args);
    if (macro === 'Xc' || args.includes('Xc')) this.target = 'text';
  }

  /** A page's own macro may be how it prints its flags. */
  private ownMacro(macro: string, args: string[]): void {
    const isLayout = /^([a-z]{2}|IX|TH|Bl|Bk|Ex|Rv)$/.test(macro);
    if (!isLayout && args.some((arg) => /^-+[a-z]/i.test(unescaped(arg)))) this.write(args.join(' '));
  }

  private item(args: string[]): void {
    this.start(args.length === 0 ? 'text' : args.includes('Xo') ? 'long tag' : 'tag');
    this.write(mdocText(args, this.pageName));
  }

  private indented(tag: string): void {
    if (/\w|-./.test(unescaped(tag))) this.start('tag', tag);
    else if (this.entry.tag) this.entry.text += '\n';
    else this.start('text');
  }

  private paragraph(): void {
    if (this.indent > 0 && this.entry.tag && this.entry.text.length < 2000) this.entry.text += '\n';
    else this.start('text');
  }

  /** DocBook and Asciidoctor write an item as a short line followed by an indented block. */
  private stepIn(): void {
    this.indent++;
    const { tag, text } = this.entry;
    const lineStart = text.trimEnd().lastIndexOf('\n') + 1;
    const line = text.slice(lineStart).trim();
    const isTag = line.startsWith('-') || (!tag && lineStart === 0 && /[^.:]$/.test(line));
    if (!isTag || line.length > MAX_TAG_LENGTH || this.entry.section === 'SYNOPSIS') return;
    this.entry.text = text.slice(0, lineStart);
    this.start('text');
    this.entry.tag += line;
  }

  private start(target: typeof this.target, firstLine?: string): void {
    const tag = tidy(this.entry.tag);
    const text = tidy(this.entry.text);
    // Tags in a row share the text after the last one.
    const isShared = tag && !text && target.endsWith('tag');
    if ((tag || text) && !isShared) this.entries.push({ section: this.entry.section, tag, text });
    this.entry = { section: this.entry.section, tag: isShared ? `${tag}, ` : '', text: '' };
    this.target = target;
    if (firstLine) this.write(firstLine);
  }
}

function tidy(text: string): string {
  return text
    .replace(/[ \t]+/g, ' ')
    .replace(/ ?\n[ \n]*/g, '\n')
    .trim();
}
