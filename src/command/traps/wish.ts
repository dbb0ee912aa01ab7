/** "More than 10 kB" or "in the last 2 days". */
export interface Bound {
  sign: '+' | '-';
  /** Bytes, or minutes. */
  amount: number;
}

const BYTES: Record<string, number> = { b: 1, k: 2 ** 10, m: 2 ** 20, g: 2 ** 30, t: 2 ** 40 };
const MINUTES: Record<string, number> = { min: 1, hour: 60, day: 1440, week: 10_080 };
const NUMBERS = ['zero', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];
const NUMBER = `(\\d+(?:\\.\\d+)?|an?|${NUMBERS.join('|')})`;

const SIZE = new RegExp(
  `\\b(?:(larger|bigger|greater|more|over|above|exceeds?|exceeding)|smaller|less|under|below)(?: than)? ${NUMBER} ?(b(?:ytes?)?|[kmgt](?:i?b|(?:ilo|ega|iga|era)bytes?)?)\\b`,
  'g',
);
const AGE = new RegExp(
  `\\b(?:(older than|more than|over)|newer than|less than|within|last|past) (?:${NUMBER} ?)?(min|hour|day|week)(?:ute)?s?\\b`,
  'g',
);

/** Quoted text and paths hold any words, and say nothing of the job. */
const LITERALS =
  /(?<!\w)(?:"[^"]*"|'[^']*'|`[^`]*`)(?!\w)|(?<![\w.-])[.~]*\/[^\s,]*|\b[\w-]+(?:\/[\w./-]*|\.[a-z]\w*)/gi;
const FOLDERS = 'sub-? ?(?:director|folder|dir)\\w*';
const FLAT = new RegExp(
  `\\b(?:not?|n't|without|exclud\\w+|ignor\\w+|skip\\w*)(?: (?:search|look|go|descend|recurs|includ|in|into|any|its|the|those|files|of)\\w*){0,5} ${FOLDERS}\\b(?!(?<!s) \\w| (?:named|called))|\\b(?:non-?|not |without )recurs|\\b(?:at|on|in|only) the top[- ]level\\b|\\bdirectly (?:in|under|inside|within)\\b|\\b(?:immediate|direct) (?:child|sub)|\\b(?:this|current) (?:directory|folder) only(?:$|[,.)])|\\bonly in (?:this|the current) (?:directory|folder)\\b`,
);
const DEEP = new RegExp(
  `\\brecursive|\\btree\\b|\\b(?:and|including|with) (?:in |all |its |their |the |any |of )*${FOLDERS}`,
);

const SPARES =
  /\b(?:not?|nobody|none|never|except|but|without|other|apart|unless|keep\w*|leav\w+|spar\w+|(?:exclud|ignor|skip|omit)\w*)\b|n't\b/;

const LOOKS =
  /^(?:please |recursively |just )?(?:count|find|list|print|show|display|search|calculate|compute|check|get|look|view|report|tell|what|which|how|where|who|is|are|does)s?\b/;
const CHANGES =
  /\b(?:sav|stor|writ|creat|mak|chang|set|delet|remov|eras|mov|renam|cop[yi]|replac|substitut|swap|strip|trim|edit|modify|insert|bump|append|add|put|(?:de|un)?compress|g?(?:un)?zip|archiv|tar|extract|unpack|convert|redirect|export|install|updat|clean|clear|empt[yi]|truncat|link|touch|chmod|chown|kill|giv|fix|run|execut|build|test|compil|download|rid|purg|wip|format|split|back|commit|log)(?:e|es|s|\w?ing| up)?\b|\b(?:to|into|in) (?:an? |the )?(?:new |output )?file\b|\b(?:to|into) _/;

const DOES_MORE =
  /(?:\band|\bthen|,) (?!(?:count|list|print|show|display|search|sort|sum)s? )\w+ (?:them|it|those|these|each|all|their|its|the)\b/;

/** What a request in English plainly says. Anything else says nothing, and leaves the model's command as it is. */
export class Wish {
  readonly text: string;
  private readonly words: string;

  constructor(text: string) {
    this.text = text;
    this.words = text.replace(LITERALS, '_').toLowerCase().replace(/\s+/g, ' ').trim();
  }

  /** `pattern` sees lower case, with `_` for each name and quotation. */
  says(pattern: RegExp): boolean {
    return pattern.test(this.words);
  }

  /** It speaks of something to leave out, so a bound or a name in it may mean its opposite. */
  get spares(): boolean {
    return this.says(SPARES);
  }

  get sizes(): Bound[] {
    if (this.spares || this.says(/\b(?:at (?:least|most)|equal|or (?:more|less))\b/)) return [];
    return [...this.words.matchAll(SIZE)].map(([, more, count = '', unit = '']) => ({
      sign: more ? '+' : '-',
      amount: numberOf(count) * (BYTES[unit.charAt(0)] ?? 1),
    }));
  }

  get ages(): Bound[] {
    const found = [...this.words.matchAll(AGE)];
    // "Not used in the last 30 days" means older.
    const notTouched = /(?:\bnot|n't|\bnever) (?:been )?(?:\w+ed|read)\b/;
    const isNegated = this.says(notTouched);
    const isTurned =
      SPARES.test(this.words.replace(notTouched, '')) || this.says(/\b(?:before|prior|un\w+ed|between|exactly)\b/);
    // In "2 hours and 30 minutes", the first figure is not the age.
    const spans = this.words.match(/(?:\b|\d)(?:min(?:ute)?|hour|day|week|month|half)s?\b/g) ?? [];
    if (isTurned || spans.length > found.length || (isNegated && found.length > 1)) return [];
    return found.map(([, older, count = '1', unit = '']) => ({
      sign: older || isNegated ? '+' : '-',
      amount: numberOf(count) * (MINUTES[unit] ?? 1),
    }));
  }

  get depth(): 'flat' | 'deep' | undefined {
    if (this.says(FLAT)) return this.says(/(?<!non-?|not )\brecursive/) ? undefined : 'flat';
    return this.says(DEEP) && !this.says(/\b(?:levels?|depth|deep|first|top|count|each|not?|beyond)\b/)
      ? 'deep'
      : undefined;
  }

  /** It asks to be shown something, and for no change. */
  get onlyLooks(): boolean {
    return this.says(LOOKS) && !this.says(CHANGES) && !this.says(DOES_MORE);
  }

  /** It wants one figure for the lines or words of several files. */
  get total(): 'l' | 'w' | undefined {
    const [, unit] =
      /\b(?:count\w*|number of|how many|total)(?: (?:up|all|the|total|number|of))* (l|w)(?:ine|ord)s\b/.exec(
        this.words,
      ) ?? [];
    const isOneFigure = !this.says(/\b(?:also|each|every|per|individual\w*|sort\w*|average|mean|longest|most)\b/);
    return isOneFigure ? (unit as 'l' | 'w' | undefined) : undefined;
  }

  /** The words that may be paths or names of files. */
  get names(): string[] {
    const found = this.text.match(
      /(?<![\w:/.~$*-])(?:[.~]*\/?[\w-][\w.-]*\/[\w./-]*|[.~]*\/[\w.-]+|[\w-]+\.[a-z]\w*)(?![\w*:])/gi,
    );
    const folders = [
      ...this.text.matchAll(/\b(?:in|under|of|from|below) (?:the )?([\w.-]+) (?:directory|folder)\b/gi),
    ].map(([, name = '']) => name);
    return [...new Set([...(found ?? []), ...folders].map((name) => name.replace(/(?<=\w)\/?\.*$/, '')))];
  }
}

function numberOf(word: string): number {
  return /^an?$/.test(word) ? 1 : NUMBERS.includes(word) ? NUMBERS.indexOf(word) : Number(word);
}
