// Counts and rankings that look right, and are not.
import { ACTS, type FindTrap, hasLooseOr, onFind, RUNS, readFind, term } from './find-line.js';
import {
  hasFlag,
  operandsOf,
  type Stage,
  stagesAfter,
  stagesBefore,
  type Trap,
  withArgument,
  withFlag,
  wordsOf,
} from './stage.js';

const ONE_FIGURE = /\b(?:total|sum|altogether|combined)\b|\ball (?:the )?(?:lines|words)\b/;
const SORT_MODES = /numeric|version|month|random|sort/;

function isPlainCount(stage: Stage | undefined): stage is Stage {
  return stage?.program === 'wc' && operandsOf(stage).length === 0 && !stage.next;
}

/** What `find` or `xargs` runs on each batch of files, without the `{}` and the end mark. */
function batchOf(stage: Stage): string {
  const run = readFind(stage)?.terms.find(({ name }) => RUNS.test(name))?.values;
  const words = (run ?? (stage.program === 'xargs' ? stage.args : [])).map(({ value }) => value);
  return words.filter((word) => !/^(?:\{\}|[;+]|-0|-r)$/.test(word)).join(' ');
}

/** `find … | wc -l` counts names. */
const namesForLines: FindTrap = ({ terms, stage }, wish) => {
  const tests = terms.filter(({ name }) => name !== '-print');
  if (
    !wish.total ||
    !isPlainCount(stage.next) ||
    tests.some(({ name }) => ACTS.test(name) || (/^-or?$/.test(name) && !tests.some((one) => one.name === '(')))
  )
    return undefined;
  if (wish.says(/\b(?:number of|many|count\w*)(?: all| the)* (?:files|director|folders)|\boutput\b/)) return undefined;
  return {
    terms: [...tests, term('-exec', 'cat', '{}', '+')],
    why: 'that would count the names, not what the files hold',
  };
};

/** `-exec wc -l {} \;` gives a figure for each file, and no total. */
const noTotal: FindTrap = ({ terms, stage }, wish) => {
  const { next } = stage;
  const count = batchOf(stage);
  const last = terms.at(-1);
  if (!wish.total || !/^wc -[lw]$/.test(count) || !last || !RUNS.test(last.name)) return undefined;
  const joined = terms.with(-1, term('-exec', 'cat', '{}', '+'));
  if (isPlainCount(next)) return { terms: joined, why: 'that would count the rows that wc prints' };
  if (next) return undefined;
  if (wish.says(ONE_FIGURE)) return { terms: joined, suffix: `| ${count}`, why: 'one total was asked for' };
  const batched = terms.with(-1, term('-exec', ...count.split(' '), '{}', '+'));
  return last.values.at(-1)?.value === ';'
    ? { terms: batched, why: 'wc adds up only what it gets at once' }
    : undefined;
};

const linesForNames: FindTrap = ({ terms, stage }, wish) => {
  const countsFiles = wish.says(/\b(?:number of|how many|counts?)(?: [\w*_.-]+){0,3}? (?:files|directories|folders)\b/);
  if (
    !countsFiles ||
    wish.says(/\b(?:lines?|words?|char\w*|bytes?|size|each|every|per|contain\w*|occur\w*)\b/) ||
    stage.next
  )
    return undefined;
  const actions = terms.filter(({ name }) => ACTS.test(name));
  const suffix = '| wc -l';
  if (actions.length === 1 && batchOf(stage) === 'wc -l') {
    return { terms: terms.filter((one) => one !== actions[0]), suffix, why: 'that would count lines, not files' };
  }
  const isSilent = /^(?:chmod|chown|chgrp|touch|cp|mv|rm|gzip)(?!.* -\w*[vc]\b)/.test(batchOf(stage));
  if (
    hasLooseOr(terms) ||
    actions.length > 1 ||
    !wish.says(/^(?:count|how many)|\b(?:print|show|display|count)s? (?:the |their )?number/)
  )
    return undefined;
  if (actions.length === 0) return { suffix, why: 'a count was asked for' };
  return isSilent ? { terms: [...terms, term('-print')], suffix, why: 'a count was asked for too' } : undefined;
};

const noTotalSize: FindTrap = ({ starts, terms, stage }, wish) => {
  const du = /^du(?: -[sh]+)*$/.exec(batchOf(stage))?.[0];
  if (!du || stage.next || !wish.says(/\btotal (?:file )?size\b/) || wish.says(/\b(?:each|every|per)\b/))
    return undefined;
  const tests = terms.slice(0, -1);
  if (!RUNS.test(terms.at(-1)?.name ?? '') || starts.length === 0) return undefined;
  const suffix = '| tail -n 1';
  return { terms: [...tests, term('-exec', 'du', '-ch', '{}', '+')], suffix, why: 'one total was asked for' };
};

const matchesForLines: Trap = (stage, wish) => {
  const only = stage.args.find(({ raw }) => raw === '-o');
  if (stage.program !== 'grep' || !only || !isPlainCount(stage.next) || wish.says(/\b(?:occur|times|match(?:es)\b)/))
    return undefined;
  return wish.says(/\b(?:count\w*|number of|many)(?: \w+){0,3} lines\b/)
    ? withArgument(stage, only, '', '-o counts matches, not lines')
    : undefined;
};

const unranked: Trap = (stage, wish) => {
  if (stage.program !== 'ls' || stage.next?.program !== 'head' || !wish.says(/\b(?:largest|biggest)\b/))
    return undefined;
  if (hasFlag(stage, 'S', /sort/) && !hasFlag(stage, 'r')) return undefined;
  const words = wordsOf(stage).map((word) => (/^-[a-zA-Z]+$/.test(word) ? word.replace(/[rtS]/g, '') : word));
  return {
    words: words.filter((word) => word !== '-').toSpliced(1, 0, '-S'),
    why: 'ls puts the largest first only with -S',
  };
};

const totalTwice: Trap = (stage) => {
  const { previous } = stage;
  const isBatch = previous && /^wc -[lwcm]$/.test(batchOf(previous)) && previous.args.at(-1)?.value !== ';';
  const [script] = operandsOf(stage);
  if (
    stage.program !== 'awk' ||
    !isBatch ||
    !script ||
    !/^'\s*\{[^}]*\+= ?\$1\b/.test(script.raw) ||
    /\$2|NR/.test(script.raw)
  )
    return undefined;
  const raw = script.raw.replace(/^'\s*/, () => `'$2 != "total" `);
  return { words: wordsOf(stage).with(stage.args.indexOf(script) + 1, raw), why: "wc's own total would be added too" };
};

const textOrder: Trap = (stage) => {
  const { previous } = stage;
  if (stage.program !== 'sort' || !previous) return undefined;
  const source =
    previous.program === 'find' || previous.program === 'xargs' ? batchOf(previous) : wordsOf(previous).join(' ');
  const isKeyed = stage.args.some(({ value }) => /^-[a-z]*k|^--key/.test(value));
  if (isKeyed) return undefined;
  if (/^du\b.* (?:-[a-z]*h|--human)/.test(source) && !hasFlag(stage, 'h', /human/)) {
    const words = wordsOf(stage).map((word) => (/^-[a-z]+$/.test(word) ? word.replace(/[ng]/g, '') : word));
    return {
      words: words.filter((word) => word !== '-').toSpliced(1, 0, '-h'),
      why: 'sizes such as 9K and 1M need sort -h',
    };
  }
  const isRanked = hasFlag(stage, 'r', /reverse/) || /^(?:head|tail)$/.test(stage.next?.program ?? '');
  if (!isRanked || !/^du\b|^find .*-printf '?%s/.test(source) || hasFlag(stage, 'nhgV', SORT_MODES)) return undefined;
  return withFlag(stage, '-n', 'as text, 9 sorts after 10');
};

const wrongEnd: Trap = (stage, wish) => {
  const isNumeric = hasFlag(stage, 'nhg', SORT_MODES) && !stage.args.some(({ value }) => /^-k.*r|^\d.*r$/.test(value));
  const end = stagesAfter(stage).find(({ program }) => /^(?:head|tail|sort|tac)$/.test(program));
  if (stage.program !== 'sort' || !isNumeric || end?.program !== 'head' || hasFlag(stage, 'r', /reverse/))
    return undefined;
  const wantsMost = wish.says(/\b(?:largest|biggest|longest|heaviest|most (?:frequent|common|used))\b/);
  const isPlain = !wish.says(/\b(?:smallest|shortest|least|fewest|but|except)\b/);
  return wantsMost && isPlain ? withFlag(stage, '-r', 'head would get the smallest') : undefined;
};

const unsortedUniq: Trap = (stage, wish) => {
  const before = stagesBefore(stage);
  if (
    stage.program !== 'uniq' ||
    before.length === 0 ||
    !hasFlag(stage, 'c', /count/) ||
    stage.next?.program !== 'sort'
  )
    return undefined;
  if (
    before.some(({ program }) => /^(?:sort|ls|uniq|)$/.test(program)) ||
    wish.says(/\b(?:adjacent|consecutive|successive|in a row)\b/)
  )
    return undefined;
  return { words: ['sort', '|', ...wordsOf(stage)], why: 'uniq joins only neighbouring lines' };
};

/** A checksum of checksums that holds the paths too changes when the folder is moved. */
const namesInChecksum: Trap = (stage, wish) => {
  const isSum = (text: string): boolean => /^(?:md5|sha\d+)sum$/.test(text);
  const lists = isSum(batchOf(stage)) || (isSum(stage.program) && operandsOf(stage).length > 0);
  const after = stagesAfter(stage).map(({ program }) => program);
  const rest = after.slice(0, after.findIndex(isSum));
  if (!lists || !after.some(isSum) || rest.some((program) => program !== 'sort') || stage.next?.args.length)
    return undefined;
  if (
    !wish.says(/\bof the (?:sorted )?(?:list of )?(?:\w+ ?)?(?:sums?|hash)/) ||
    wish.says(/\b(?:paths?|with (?:their )?names)\b/)
  )
    return undefined;
  return { words: [...wordsOf(stage), "| cut -d' ' -f1"], why: 'the names would go into the checksum too' };
};

export const COUNTING: Trap[] = [
  onFind(namesForLines),
  onFind(linesForNames),
  onFind(noTotal),
  onFind(noTotalSize),
  matchesForLines,
  unranked,
  totalTwice,
  textOrder,
  wrongEnd,
  unsortedUniq,
  namesInChecksum,
];
