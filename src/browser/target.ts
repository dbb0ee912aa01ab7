import { Failure } from '../core/failure.js';
import type { Control } from './outline.js';

const MAX_LISTED = 8;
/** What a model says around a label, in words or as a selector. */
const FILLER =
  /^(?:the|a|an|on|in|of|for|next|to|beside|row|click|button|btn|link|field|box|input|textbox|checkbox|dropdown|select|list|tab|item|option|element|text|has|contains|name|id|type|label|placeholder|value)$/;
const KIND = /\b(?:button|link|checkbox|tab)\b/i;

const wordsOf = (text: string): string[] =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .match(/[\p{L}\p{N}\p{M}]+|\p{S}/gu)
    ?.filter((word) => word !== '=') ?? [];

export const takesText = ({ kind }: Control): boolean => kind === 'field' || kind === 'list';

export function nameOf({ kind, label, beside }: Control): string {
  const name = label ? `the ${kind} ${JSON.stringify(label)}` : `the unlabelled ${kind}`;
  return beside ? `${name} beside ${JSON.stringify(beside)}` : name;
}

/** The controls that `asked` names best: by number, by label, or by the words of the label and its row. */
export function matching(asked: string, controls: readonly Control[]): Control[] {
  const said = asked.trim();
  const all = wordsOf(said.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' '));
  const telling = all.filter((word) => !FILLER.test(word));
  const labelled = (words: string[]): Control[] =>
    words.length > 0 ? controls.filter(({ label }) => wordsOf(label).join('') === words.join('')) : [];
  const numbered = (pattern: RegExp): Control[] =>
    controls.filter(({ number }) => number === Number(pattern.exec(said)?.[1]));
  const holding = (textOf: (control: Control) => string): Control[] =>
    telling.length > 0
      ? controls.filter((control) => telling.every((word) => wordsOf(textOf(control)).includes(word)))
      : [];
  const ways = [
    () => controls.filter(({ label }) => label !== '' && label === said),
    // A number that comes with another control's label is a slip, and the label is what the model meant.
    () =>
      numbered(/#(\d+)\b/).filter(({ label }) => {
        const named = labelled(telling.filter((word) => word !== /#(\d+)\b/.exec(said)?.[1]));
        return named.length === 0 || named.some((other) => other.label === label);
      }),
    () => labelled(all),
    () => labelled(telling),
    () => labelled(wordsOf(said.replace(/#\d+\b/, '')).filter((word) => !FILLER.test(word))),
    () => numbered(/^\W*(?:[a-z]+\W*)?(\d+)\W*$/i),
    () => holding(({ label }) => label),
    () => holding(({ label, beside }) => `${label} ${beside}`),
    () => (telling.length === 0 ? controls.filter(({ kind }) => !KIND.test(said) || all.includes(kind)) : []),
  ];
  const found = ways.reduce<Control[]>((best, way) => (best.length > 0 ? best : way()), []);
  const ofKind = found.filter(({ kind }) => all.includes(kind));
  const best = ofKind.length > 0 ? ofKind : found;
  // A page often links to one place twice.
  return best.every(({ url }) => url && url !== '#' && url === best[0]?.url) ? best.slice(0, 1) : best;
}

/** Never a guess between several. */
export function theOne(asked: string, found: readonly Control[], candidates: readonly Control[]): Control {
  const [first, second] = found;
  if (first?.isDisabled && !second) throw new Failure('failed', `Nothing was done: ${nameOf(first)} is disabled.`);
  if (first && !second) return first;
  const listed = first ? found : candidates;
  const names = listed.slice(0, MAX_LISTED).map((control) => `#${control.number} is ${nameOf(control)}`);
  const problem = first ? `"${asked}" could mean ${found.length} things.` : `The page has no "${asked}" for that.`;
  const more = listed.length > MAX_LISTED ? '; browser_read finds more' : '';
  throw new Failure('failed', names.length > 0 ? `${problem} Give a number: ${names.join('; ')}${more}.` : problem);
}
