const HEREDOC = /(?<!<)<<-? ?['"\\]?([A-Za-z_]\w*)/;
/** Only the end of a word or line is ever looked at, which keeps each step's cost fixed. */
const MEMORY = 200;

/** Follows the quotes and here-documents of a command, to tell whether it could end at this point. */
export class ShellState {
  /** The quote that is open, or ''. */
  quote = '';
  /** The start of the word being written. */
  word = '';
  #line = '';
  #heredocEnd: string | undefined;
  #escaped = false;
  #inComment = false;
  /** In `$'...'` a backslash escapes, as it does not in `'...'`. */
  #dollarQuoted = false;

  get inHeredoc(): boolean {
    return this.#heredocEnd !== undefined && this.#line.trim() !== this.#heredocEnd;
  }

  get isOpen(): boolean {
    return this.quote !== '' || this.inHeredoc;
  }

  push(text: string): void {
    for (const character of text) {
      if (this.#heredocEnd === undefined && !this.#inComment) this.#track(character);
      if (character === '\n') this.#endLine();
      else if (this.#line.length < MEMORY && (this.#line !== '' || this.#keeps(character))) this.#line += character;
      if (/\s/.test(character)) this.word = '';
      else if (this.word.length < MEMORY) this.word += character;
    }
  }

  /** Outside a here-document, a line matters only from its first unquoted `<` or `(`. */
  #keeps(character: string): boolean {
    return this.#heredocEnd !== undefined || (!this.quote && !this.#inComment && '<('.includes(character));
  }

  #track(character: string): void {
    if (this.#escaped) this.#escaped = false;
    else if (character === '\\') this.#escaped = this.quote !== "'" || this.#dollarQuoted;
    else if (this.quote) this.quote = character === this.quote ? '' : this.quote;
    else if (character === '#') this.#inComment = this.word === '';
    // After plain letters it is an apostrophe: the value may be a sentence.
    else if (character === '"' || (character === "'" && !/^\p{L}+$/u.test(this.word))) {
      this.quote = character;
      this.#dollarQuoted = this.word.endsWith('$');
    }
  }

  #endLine(): void {
    if (this.#heredocEnd === undefined) this.#heredocEnd = HEREDOC.exec(this.#line.replace(/\(\(.*?\)\)/g, ''))?.[1];
    else if (!this.inHeredoc) this.#heredocEnd = undefined;
    this.#line = '';
    this.#inComment = false;
  }
}
