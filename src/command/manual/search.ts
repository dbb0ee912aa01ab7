import { printable } from '../../privacy/control-characters.js';
import type { ManualParagraph } from './roff.js';

const FILLER = new Set(
  'a an and are by can do flag for from how in is it of on option or the to use what with'.split(' '),
);

/** The flags that a text names: `-o` and `--output` for `-o, --output=FILE`. */
export function flagsIn(text: string): string[] {
  return (
    text
      .replace(/(--?)\[(no-?|\w+-)\]([\w-]+)/g, '$1$2$3 $1$3')
      .match(/(?<![\w-])(?:--?[a-z\d](?:[\w+-]|\.(?=\w))*|-[?@#%,](?![\w-]))/gi) ?? []
  );
}

export function synopsisOf(entries: ManualParagraph[]): string {
  return entries
    .filter(({ section }) => /^(SYNOPSIS|SYNTAX|USAGE)/.test(section))
    .map(({ tag, text }) => `${tag} ${text}`.trim())
    .join('\n');
}

/** The entries that bear on a topic of flags or words, best first. Rare words count most, and more so in a tag. */
export function bestEntries(entries: ManualParagraph[], topic: string): ManualParagraph[] {
  const candidates = entries.filter(({ section }) => !/^(NAME|SYNOPSIS|AUTHORS?|COPYRIGHT|SEE ALSO)$/.test(section));
  const scores = candidates.map(() => 0);
  for (const match of matchers(topic, candidates)) {
    const hits = candidates.map(match);
    const rarity = Math.log(1 + candidates.length / Math.max(1, hits.filter(Boolean).length));
    for (const [index, hit] of hits.entries()) scores[index] = (scores[index] ?? 0) + hit * rarity;
  }
  const ranked = candidates
    .map((entry, index) => ({ entry, score: (scores[index] ?? 0) * (entry.tag.startsWith('-') ? 1.5 : 1) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  return ranked.filter(({ score }) => score * 4 >= (ranked[0]?.score ?? 0)).map(({ entry }) => entry);
}

type Matcher = (entry: ManualParagraph) => number;

function matchers(topic: string, entries: ManualParagraph[]): Matcher[] {
  const tagged = new Set(entries.flatMap(({ tag }) => flagsIn(tag)));
  return topic.split(/[\s,]+/).flatMap((term) => {
    const [flag] = term.startsWith('-') ? flagsIn(term) : [];
    if (!flag) return wordMatchers(term);
    if (tagged.has(flag) || flag.length === 2) return flagMatcher(flag);
    const letters = [...flag.slice(1)].map((letter) => `-${letter}`);
    if (letters.every((letter) => tagged.has(letter))) return letters.map(flagMatcher);
    return [flagMatcher(flag), ...wordMatchers(flag)];
  });
}

function flagMatcher(flag: string): Matcher {
  const names = (text: string): boolean => flagsIn(text).includes(flag);
  return ({ tag, text }) => (names(tag) ? 10 : Number(names(text)));
}

function wordMatchers(term: string): Matcher[] {
  const words = (term.toLowerCase().match(/[\p{L}\d]{2,}/gu) ?? []).filter((word) => !FILLER.has(word));
  return words.map((word) => {
    const stem = word.replace(/(?<=.{3})(ing|ion|ies|ed|es|ly|[esy])$/, '');
    const pattern = new RegExp(`(?<![a-z])${stem}`, 'i');
    // A word says more about a short entry than about a long one.
    return ({ tag, text }) =>
      (pattern.test(tag) ? 1.5 : 0) + (pattern.test(text) ? 0.5 + 100 / (100 + text.length) : 0);
  });
}

/** As many of the entries as fit, one a line, each cut to `entryBytes`. */
export function listEntries(entries: ManualParagraph[], maxBytes: number, entryBytes: number): string {
  const lines: string[] = [];
  let room = maxBytes;
  for (const { tag, text } of entries) {
    if (room < 40) break;
    const line = fitted([tag, text.replaceAll('\n', ' ')].filter(Boolean).join(': '), Math.min(room, entryBytes));
    lines.push(line);
    room -= Buffer.byteLength(line) + 1;
  }
  return lines.join('\n');
}

/** The text made safe to print, and cut with `...` if it is over `maxBytes`. */
export function fitted(text: string, maxBytes: number): string {
  const bytes = Buffer.from(printable(text));
  if (bytes.length <= maxBytes) return bytes.toString();
  if (maxBytes < 4) return '';
  const kept = bytes.toString('utf8', 0, maxBytes - 3);
  return `${kept.replace(/\s\S{0,20}$|\ufffd+$/, '')}...`;
}
