// Orders that look right, and are not.
import { ACTS, batchOf, type FindTrap, onFind, onlyDescribes, term, testsOf, withTest } from './find-line.js';
import { hasFlag, stagesAfter, type Trap, withFlag, wordsOf } from './stage.js';

const SORT_MODES = /numeric|version|month|random|sort/;

const unrankedFiles: FindTrap = (find, wish) => {
  const later = stagesAfter(find.stage);
  const [most, least] = [/\b(?:largest|biggest) files?\b/, /\bsmallest files?\b/].map((words) => wish.says(words));
  const head = later.at(-1);
  const isListed = find.terms.some(({ name }) => ACTS.test(name) && name !== '-print');
  const isSorted = isListed && later.some((stage) => stage.program === 'sort' && stage.args.length > 0);
  if (most === least || head?.program !== 'head' || isSorted || !onlyDescribes(find)) return undefined;
  const size = process.platform === 'darwin' ? ['stat', "-f '%z %N'"] : ['du', '-b'];
  const tests = testsOf(find);
  const terms = [
    ...(tests.some(({ name }) => name === '-type') ? tests : withTest(tests, term('-type', 'f'))),
    term('-exec', ...size, '{}', '+'),
  ];
  const suffix = `| sort ${most ? '-rn' : '-n'} | ${wordsOf(head).join(' ')}`;
  return { terms, suffix, endsPipeline: true, why: 'the files would not be ranked by size' };
};

const unranked: Trap = (stage, wish) => {
  if (
    stage.program !== 'ls' ||
    stage.next?.program !== 'head' ||
    !wish.says(/\b(?:largest|biggest)\b(?! (?:number|version|id|index|name))/)
  )
    return undefined;
  if (hasFlag(stage, 'S', /sort/) && !hasFlag(stage, 'r')) return undefined;
  const words = wordsOf(stage).map((word) => (/^-[a-zA-Z]+$/.test(word) ? word.replace(/[rtS]/g, '') : word));
  return {
    words: words.filter((word) => word !== '-').toSpliced(1, 0, '-S'),
    why: 'ls puts the largest first only with -S',
  };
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

export const RANKING: Trap[] = [onFind(unrankedFiles), unranked, textOrder, wrongEnd];
