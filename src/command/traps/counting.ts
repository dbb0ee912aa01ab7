// Counts that look right, and are not.
import { ACTS, batchOf, type FindTrap, hasLooseOr, onFind, onlyDescribes, RUNS, term, testsOf } from './find-line.js';
import {
  hasFlag,
  operandsOf,
  type Stage,
  stagesAfter,
  stagesBefore,
  type Trap,
  withArgument,
  wordsOf,
} from './stage.js';

const ONE_FIGURE = /\b(?:total|sum|altogether|combined)\b|\ball (?:the )?(?:lines|words)\b/;

function isPlainCount(stage: Stage | undefined): stage is Stage {
  return stage?.program === 'wc' && operandsOf(stage).length === 0 && !stage.next;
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

const uncounted: FindTrap = (find, wish) => {
  const { terms, stage } = find;
  const countsFiles = wish.says(
    /(?:^counts?|^how many|^(?:the )?number of|\b(?:print|show|display|count|get)s? (?:the )?(?:total )?number of)(?: [\w*_.-]+){0,3}? (?:files|directories|folders)\b/,
  );
  if (!countsFiles || wish.says(/\b(?:lines?|words?|char\w*|bytes?|size|each|every|per|occur\w*|list)\b/) || stage.next)
    return undefined;
  const [suffix, why] = ['| wc -l', 'a count of the files was asked for'];
  if (onlyDescribes(find)) return { terms: testsOf(find), suffix, why };
  if (hasLooseOr(terms) || terms.filter(({ name }) => RUNS.test(name)).length !== 1) return undefined;
  if (/^grep -\w*l/.test(batchOf(stage))) return { suffix, why };
  const isSilent = /^(?:chmod|chown|chgrp|touch|cp|mv|rm|gzip)(?!.* -\w*[vc]\b)|^grep -\w*q/.test(batchOf(stage));
  return isSilent
    ? { terms: [...terms.filter(({ name }) => name !== '-print'), term('-print')], suffix, why }
    : undefined;
};

const otherUnit: Trap = (stage, wish) => {
  const lines = stage.args.find(({ raw }) => raw === '-l');
  const isOnFiles = stage.isInner || operandsOf(stage).length > 0;
  const asksWords =
    wish.says(/\bword counts?\b|\b(?:number of|many|counts?(?: the| all)*) words\b/) && !wish.says(/\blines?\b/);
  return stage.program === 'wc' && lines && isOnFiles && asksWords
    ? withArgument(stage, lines, '-w', '-l counts lines')
    : undefined;
};

const totalRow: Trap = (stage) => {
  const long = stage.args.find(({ raw }) => /^-[aA]?l[aA]?$/.test(raw));
  if (stage.program !== 'ls' || stage.isInner || !long || !isPlainCount(stage.next) || !hasFlag(stage.next, 'l'))
    return undefined;
  return withArgument(
    stage,
    long,
    long.raw === '-l' ? '' : long.raw.replace('l', ''),
    'the row with the total would be counted too',
  );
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
  const [sort, uniq] = stagesAfter(stage);
  if (
    lists &&
    sort?.program === 'sort' &&
    uniq?.program === 'uniq' &&
    hasFlag(uniq, 'dc') &&
    !hasFlag(uniq, 'w', /check/)
  ) {
    return { words: [...wordsOf(stage), "| cut -d' ' -f1"], why: 'the names would make every line differ' };
  }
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
  onFind(uncounted),
  otherUnit,
  totalRow,
  onFind(noTotal),
  onFind(noTotalSize),
  matchesForLines,
  totalTwice,
  unsortedUniq,
  namesInChecksum,
];
