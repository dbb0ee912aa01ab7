// The units, signs and depth of `find`, against what the request says.
import {
  ACTS,
  argumentOf,
  type FindTrap,
  hasLooseOr,
  NAMES,
  READS_FILES,
  RUNS,
  type Term,
  term,
  withTest,
} from './find-line.js';
import { quoted, stagesAfter } from './stage.js';
import type { Bound } from './wish.js';

const UNITS: Record<string, number> = { c: 1, k: 2 ** 10, M: 2 ** 20, G: 2 ** 30 };
const DAY = 1440;

/** The one term of a kind, if it is not negated, with the one bound that the request gives for it. */
function paired(terms: Term[], kind: RegExp, bounds: Bound[]): [number, Term, Bound] | undefined {
  const [found, other] = terms.filter(({ name }) => kind.test(name));
  const index = terms.indexOf(found as Term);
  const [bound] = bounds;
  const isPlain = !/^(?:!|-not)$/.test(terms[index - 1]?.name ?? '') && !found?.values[0]?.raw.includes('$');
  return found && !other && bound && bounds.length === 1 && isPlain ? [index, found, bound] : undefined;
}

function isOpposite(sign: string | undefined, bound: Bound): boolean {
  return Boolean(sign) && sign !== bound.sign;
}

const sizeUnit: FindTrap = ({ terms }) => {
  for (const [index, found] of terms.entries()) {
    const [, sign, count, letter = ''] = /^([+-]?)(\d+(?:\.\d+)?)([kmg](?:i?b)?|bytes)$/i.exec(argumentOf(found)) ?? [];
    if (found.name !== '-size' || !count || /^[+-]?\d+[kMG]$/.test(argumentOf(found))) continue;
    const unit = { k: 'k', m: 'M', g: 'G' }[letter.charAt(0).toLowerCase()] ?? 'c';
    const size = count.includes('.') ? `${Math.round(Number(count) * (UNITS[unit] ?? 1))}c` : count + unit;
    return { terms: terms.with(index, term('-size', sign + size)), why: 'a size is a whole number of c, k, M or G' };
  }
  return undefined;
};

const sizeBound: FindTrap = ({ terms }, wish) => {
  const [index, found, bound] = paired(terms, /^-size$/, wish.sizes) ?? [];
  if (index === undefined || !found || !bound) return undefined;
  const [, sign, count, unit = ''] = /^([+-]?)(\d+)(\w?)$/.exec(argumentOf(found)) ?? [];
  if (!count || bound.amount === 0) return undefined;
  const bytes = Number(count) * (UNITS[unit] ?? 512);
  // find rounds each file up to the unit, so that nothing but an empty one is under 1M.
  const isRounded = sign === '-' && unit !== 'c' && Number(count) < 100;
  if (sign === bound.sign && Math.abs(bytes / bound.amount - 1) < 0.08 && !isRounded) return undefined;
  const fitting = Object.entries(UNITS).findLast(
    ([, size]) => bound.amount % size === 0 && (bound.sign === '+' || size === 1),
  );
  const [letter, size] = fitting ?? ['c', 1];
  const why = isRounded
    ? 'find rounds sizes up to the unit'
    : `-size ${argumentOf(found)} is another size than was asked for`;
  return {
    terms: terms.with(index, term('-size', `${bound.sign}${Math.round(bound.amount / size)}${letter}`)),
    why,
    isWider: isOpposite(sign, bound),
  };
};

const ageBound: FindTrap = ({ terms }, wish) => {
  const [index, found, bound] = paired(terms, /^-[acm](?:time|min)$/, wish.ages) ?? [];
  if (index === undefined || !found || !bound) return undefined;
  const step = found.name.endsWith('min') ? 1 : DAY;
  const [, sign, count] = /^([+-]?)(\d+)$/.exec(argumentOf(found)) ?? [];
  const minutes = Number(count) * step;
  // `+6` is the exact way to say "older than 7 days", and `0` is "within a day".
  const isSame = sign === bound.sign && (minutes === bound.amount || (sign === '+' && minutes + step === bound.amount));
  if (!count || isSame || (argumentOf(found) === '0' && bound.sign === '-' && bound.amount === step)) return undefined;
  const inDays = bound.amount % DAY === 0;
  const mended = term(
    found.name.slice(0, 2) + (inDays ? 'time' : 'min'),
    bound.sign + Math.round(bound.amount / (inDays ? DAY : 1)),
  );
  return {
    terms: terms.with(index, mended),
    why: `${found.name} ${argumentOf(found)} is another age than was asked for`,
    isWider: isOpposite(sign, bound),
  };
};

/** Asked for the largest files, a model makes up a least size, and so finds none. */
const inventedSize: FindTrap = ({ terms }, wish) => {
  const found = terms.find((one) => one.name === '-size' && /^[+-][1-9]/.test(argumentOf(one)));
  const isRanking =
    wish.says(/\b(?:largest|biggest|smallest)\b/) &&
    !wish.says(/\d ?[kmgb]|byte|\b(?:than|over|above|below|least|most)\b/);
  if (!found || !isRanking || terms.some(({ name }) => /^(?:[(!]|-not|-or?)$/.test(name))) return undefined;
  const instead = wish.says(/\bempty\b/) ? [term('-size', '+0')] : [];
  return { terms: terms.toSpliced(terms.indexOf(found), 1, ...instead), why: 'no size was asked for', isWider: true };
};

const depth: FindTrap = ({ terms }, wish) => {
  const limit = terms.find(({ name }) => name === '-maxdepth');
  if (
    wish.depth === 'deep' &&
    limit &&
    argumentOf(limit) === '1' &&
    !terms.some(({ name }) => RUNS.test(name) && wish.says(/\b(?:size|usage|each)\b/))
  ) {
    return { terms: terms.filter((one) => one !== limit), why: 'subfolders were asked for', isWider: true };
  }
  if (wish.depth !== 'flat' || limit || terms.some(({ name }) => /^-(?:prune|path|mindepth|links)$/.test(name)))
    return undefined;
  return { terms: [term('-maxdepth', '1'), ...terms], why: 'subfolders were not asked for' };
};

const startAmongSubfolders: FindTrap = ({ terms }, wish) => {
  const narrows = ({ name }: Term, index: number): boolean =>
    /^-(?:mindepth|empty|prune|links)$/.test(name) ||
    (/name|path|regex/.test(name) && !/^(?:!|-not)$/.test(terms[index - 1]?.name ?? ''));
  const isAllFolders = terms.some((one) => one.name === '-type' && argumentOf(one) === 'd') && !terms.some(narrows);
  if (
    !isAllFolders ||
    !wish.says(/\b(?:all|the|of|list|count|many|its) sub-? ?(?:directories|folders|dirs)\b/) ||
    wish.says(/\b(?:and|including)\b.* sub/)
  )
    return undefined;
  return { terms: [term('-mindepth', '1'), ...terms], why: 'the folder itself is no subfolder' };
};

const bareEnding: FindTrap = ({ terms }, wish) => {
  const index = terms.findIndex((one) => NAMES.test(one.name) && /^\.?[\w-]+$/.test(argumentOf(one)));
  const found = terms[index];
  if (!found || terms.filter(({ name }) => NAMES.test(name)).length > 1) return undefined;
  const text = argumentOf(found);
  const isEnding = wish.says(/\b(?:extension|suffix|end(?:s|ing)? (?:with|in))\b/);
  const isPart = wish.says(/\bnames? (?:that )?(?:contain|includ)|\bin (?:the|their|its) (?:file ?)?names?\b/);
  if (isEnding === isPart || !wish.text.includes(text) || wish.says(/\b(?:named|called)\b/)) return undefined;
  const mended = term(found.name, quoted(isPart ? `*${text}*` : `*${text}`));
  return { terms: terms.with(index, mended), why: '-name matches the whole name', isWider: true };
};

const anyEnding: FindTrap = ({ terms, stage }, wish) => {
  const [found, other] = wish.text.matchAll(/(?:^|[\s'"*])(\.[a-z\d]{1,5})\b['"]?( files\b)?/gi);
  const [, ending, ofFiles] = found ?? [];
  const isOpen =
    !terms.some(({ name }) => /name|path|regex|prune/.test(name)) &&
    terms.every((one) => one.name !== '-type' || argumentOf(one) === 'f');
  const isUsed = [stage, ...stagesAfter(stage)].some(({ args }) =>
    args.some(({ value }) => ending && value.includes(ending.slice(1)) && /[.*$]/.test(value)),
  );
  if (
    !ending ||
    !ofFiles ||
    other ||
    !isOpen ||
    isUsed ||
    wish.says(/\b(?:not?|non|except|but|without|other|keep\w*|exclud\w+|to|into|as)\b/)
  )
    return undefined;
  return { terms: withTest(terms, term('-name', quoted(`*${ending}`))), why: `only ${ending} files were asked for` };
};

const nameForPath: FindTrap = ({ terms }, wish) => {
  const [found, other] = terms.filter(({ name }) => /name|path|regex/.test(name));
  if (
    !found ||
    other ||
    !NAMES.test(found.name) ||
    !wish.says(/_ in (?:the|their|its) (?:full )?paths?\b|\bpaths? (?:that )?(?:contain|includ)\w* _/)
  )
    return undefined;
  const text = argumentOf(found).replace(/^\*|\*$/g, '');
  if (
    !new RegExp(
      `["'\`]${text.replace(/\W/g, '\\$&')}["'\`] in \\w+ (?:full )?path|path\\w* (?:that )?\\w+ ["'\`]${text.replace(/\W/g, '\\$&')}`,
      'i',
    ).test(wish.text)
  )
    return undefined;
  const mended = term(found.name.replace('name', 'path'), quoted(`*${text}*`));
  return { terms: terms.with(terms.indexOf(found), mended), why: '-name sees only the last part of a path' };
};

const bothKinds: FindTrap = ({ terms }, wish) => {
  const [kind, other] = terms.filter(({ name }) => name === '-type');
  const isBoth = wish.says(
    /\b(?:all|the|of) (?:files (?:and|or) (?:folders|directories)|(?:folders|directories) (?:and|or) files)\b/,
  );
  const isPlain = !terms.some(({ name }) => /^(?:[(!]|-not|-or?|-prune)$/.test(name));
  if (!kind || other || !isBoth || !isPlain || terms.some(({ values }) => READS_FILES.test(values[0]?.value ?? '')))
    return undefined;
  return { terms: terms.filter((one) => one !== kind), why: 'files and folders were asked for', isWider: true };
};

const filesOnly: FindTrap = ({ starts, terms, stage: { next } }, wish) => {
  const isCounted = next?.program === 'wc' && !terms.some(({ name }) => ACTS.test(name) && name !== '-print');
  const isTyped = terms.some(({ name }) => /^-x?type$/.test(name) || NAMES.test(name));
  if (
    !isCounted ||
    isTyped ||
    starts.some(({ raw }) => /[*?]/.test(raw)) ||
    hasLooseOr(terms) ||
    !wish.says(/\b(?:number of|many|count\w*)(?: all| the)* files\b(?! ?(?:and|or|\/|_))/)
  )
    return undefined;
  return { terms: withTest(terms, term('-type', 'f')), why: 'folders would be counted too' };
};

export const FIND_BOUNDS = [
  sizeUnit,
  sizeBound,
  ageBound,
  inventedSize,
  depth,
  startAmongSubfolders,
  bareEnding,
  anyEnding,
  nameForPath,
  bothKinds,
  filesOnly,
];
