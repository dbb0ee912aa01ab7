/** How panemate ends a result, and the tags that it puts around one. Only the host writes these. */
const ENDING = /\[(?:exit code -?\d+|no output)[^\]\n]{0,60}\]\s*$|^\s*<\/(?:tool_response|terminal)>\s*$/i;
const HEADING = /^\s*(?:\**(?:result|output)\**:\**|<(?:tool_response|terminal)>)\s*$/i;
const HEADING_STARTS = ['result:', 'output:', '<tool_response>', '<terminal>', '</tool_response>', '</terminal>'];
const ENDING_STARTS = ['[exit code', '[no output'];
/** In characters. What goes on for longer under such a heading is a part of the answer. */
const MAX_HELD = 800;
const MAX_ENDING = 80;

/**
 * Takes a command's result that the model has written itself out of its text. Only what may be one is held back.
 * `feed` and `finish` return what may be shown.
 */
export class ImitationFilter {
  /** A made-up result was taken out. */
  hasDropped = false;
  readonly #isReal: (output: string) => boolean;
  /** A heading and the lines under it. */
  #section: { heading: string; body: string } | undefined;
  #line = '';
  #isAtLineStart = true;

  /** `isReal` tells whether a command has printed this, so that the model only repeats it. */
  constructor(isReal: (output: string) => boolean) {
    this.#isReal = isReal;
  }

  feed(text: string): string {
    return text
      .split(/(?<=\n)/)
      .map((part) => {
        this.#line += part;
        return part.endsWith('\n') ? this.#endLine() : this.#releaseStart();
      })
      .join('');
  }

  finish(): string {
    return this.#endLine() + this.#releaseSection();
  }

  #releaseStart(): string {
    const line = this.#line;
    const mayBecome = (text: string, starts: string[]): boolean =>
      text.length < MAX_ENDING && starts.some((start) => start.startsWith(text) || text.startsWith(start));
    if (this.#section && line.length < MAX_HELD) return '';
    const start = line.replaceAll('*', '').trim().toLowerCase();
    if (this.#isAtLineStart && line.length < MAX_ENDING && HEADING_STARTS.some((one) => one.startsWith(start)))
      return '';
    const bracket = line.lastIndexOf('[');
    const kept = bracket >= 0 && mayBecome(line.slice(bracket).toLowerCase(), ENDING_STARTS) ? bracket : line.length;
    this.#line = line.slice(kept);
    this.#isAtLineStart &&= kept === 0;
    return this.#releaseSection() + line.slice(0, kept);
  }

  #endLine(): string {
    const [line, isWhole] = [this.#line, this.#isAtLineStart];
    [this.#line, this.#isAtLineStart] = ['', true];
    const ending = line.search(ENDING);
    if (ending >= 0) return this.#dropResult(line.slice(0, ending), line.endsWith('\n') && (ending > 0 || !isWhole));
    if (isWhole && !this.#section && HEADING.test(line)) this.#section = { heading: line, body: '' };
    else if (this.#section) this.#section.body += line;
    else return line;
    return this.#section.body.length > MAX_HELD ? this.#releaseSection() : '';
  }

  #dropResult(before: string, keepsBreak: boolean): string {
    const rest = keepsBreak ? `${before}\n` : before;
    const body = this.#section && this.#section.body + rest;
    this.#section = undefined;
    const isReal = this.#isReal((body ?? '').replace(/^\s*```.*$/gm, '').trim());
    this.hasDropped ||= !isReal;
    if (body === undefined) return rest;
    return isReal ? body : '';
  }

  #releaseSection(): string {
    const { heading = '', body = '' } = this.#section ?? {};
    this.#section = undefined;
    return heading + body;
  }
}
