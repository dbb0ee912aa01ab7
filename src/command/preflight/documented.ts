import type { Page } from '../manual/pages.js';
import type { ManualParagraph } from '../manual/roff.js';
import { flagsIn, synopsisOf } from '../manual/search.js';

/** What a manual page says about a program's flags. */
export interface Documented {
  /** The flags that head an entry, and whether each may take a value. */
  listed: Map<string, boolean>;
  /** Every flag that is named anywhere. */
  named: Set<string>;
  /** Flags such as `-name` are words here, not clusters of letters. */
  hasWordFlags: boolean;
  /** What follows an operand may belong to a script, a subcommand or another program. */
  handsOn: boolean;
  /** The page admits that it does not list every flag. */
  isPartial: boolean;
  /** The pages that it names in sentences about options. */
  borrowsFrom: string[];
}

const HANDS_ON =
  /(?<![\w-])(\w*command|cmd|script|args?|arguments?|prog(ram)?(file)?|utility|action|operation|verb|module|tool)(?![a-z-])/i;
const PARTIAL =
  /(only the most|most (commonly|frequently) used|not all|a (few|subset) of the)[^.]{0,40} options|(other|unknown|unrecognized|remaining|additional|all|any) (options|flags|arguments)[^.]{0,40} (passed|forwarded)|(complete|full) list of[^.]{0,20} (options|flags)|page (is|may be) (incomplete|out of date)/i;

const cache = new WeakMap<ManualParagraph[], Documented>();

export function documentedIn({ entries }: Page): Documented {
  const documented = cache.get(entries) ?? read(entries);
  cache.set(entries, documented);
  return documented;
}

function read(entries: ManualParagraph[]): Documented {
  const synopsis = synopsisOf(entries);
  const prose = entries.map(({ tag, text }) => `${tag}\n${text}`).join('\n');
  const listed = new Map<string, boolean>();
  for (const { tag, text } of entries) {
    // help2man leaves a long tag as the start of a plain paragraph.
    const head = tag || (/^-.{0,80}/.exec(text)?.[0] ?? '');
    if (!head.startsWith('-')) continue;
    const flags = flagsIn(head);
    const takesValue = /[^\s,|]/.test(head.replace(/(?<![\w-])--?(\[no-?\])?[\w?@#-]+| or /g, ''));
    for (const flag of flags) listed.set(flag, takesValue || (listed.get(flag) ?? false));
  }
  const clustered = [...synopsis.matchAll(/\[ ?-([\w@%,]{2,}) ?\]/g)].flatMap(([, letters = '']) => [...letters]);
  const words = [...listed.keys()].filter((flag) => /^-[a-z]{3}/i.test(flag));
  const hasWordFlags = words.length >= 3 && words.length * 10 >= listed.size;
  // Among flags of one letter, `-ftype` is `-f` and its value.
  const glued = hasWordFlags ? [] : words.map((word) => word.slice(0, 2));
  for (const flag of glued) listed.set(flag, true);
  const aboutOptions = prose.split(/\.\s/).filter((sentence) => /\b(options|flags)\b/i.test(sentence));
  const references = aboutOptions.flatMap((sentence) => sentence.match(/(?<![\w-])[\w-]+(?= ?\([178]\))/g) ?? []);
  return {
    listed,
    named: new Set([...flagsIn(prose), ...glued, ...(hasWordFlags ? [] : clustered.map((letter) => `-${letter}`))]),
    hasWordFlags,
    handsOn: !synopsis || HANDS_ON.test(synopsis) || entries.some(({ section }) => /COMMANDS$/.test(section)),
    isPartial: PARTIAL.test(prose),
    borrowsFrom: [...new Set(references)],
  };
}
