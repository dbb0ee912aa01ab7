// Quoting, regular expressions and the lists that one program hands to another.
import { resolve } from 'node:path';
import { targetStats, textAt } from '../../system/names.js';
import { ACTS, hasLooseOr, onFind, READS_FILES, type Term, term } from './find-line.js';
import {
  hasFlag,
  innerRange,
  operandsOf,
  quoted,
  type Stage,
  stagesAfter,
  stagesBefore,
  type Trap,
  withArgument,
  withFlag,
  wordsOf,
} from './stage.js';

const MAX_TABLE_BYTES = 10_000_000;
const GREP_DIALECT = /regexp|fixed/;

function patternOf(stage: Stage): Stage['args'][number] | undefined {
  const isPlain = stage.program === 'grep' && !hasFlag(stage, 'efABCmd', /regexp$|file|context/);
  return isPlain ? operandsOf(stage)[0] : undefined;
}

const basicPattern: Trap = (stage, wish) => {
  const pattern = patternOf(stage)?.value ?? '';
  if (hasFlag(stage, 'EPF', GREP_DIALECT) || /\\[|(){+?]|\$[({\w]/.test(pattern) || wish.text.includes(pattern))
    return undefined;
  const isExtended = /\w\|\w|[\])]\+|[\])]\{\d+(?:,\d*)?\}/.test(pattern.replace(/\[[^\]]+\]/g, '[]'));
  return isExtended ? withFlag(stage, '-E', 'plain grep takes | + and {} as themselves') : undefined;
};

const perlDigits: Trap = (stage) => {
  const pattern = patternOf(stage);
  if (!pattern || hasFlag(stage, 'PF', /perl|fixed/) || !/(?<!\\|\[[^\]]*)\\d/.test(pattern.raw)) return undefined;
  return withArgument(stage, pattern, pattern.raw.replace(/(?<!\\|\[[^\]]*)\\d/g, '[0-9]'), 'grep knows no \\d');
};

const askedOfGrep: Trap = (stage, wish) => {
  if (stage.program !== 'grep' || stage.previous || hasFlag(stage, 'v', /invert/)) return undefined;
  if (
    wish.says(/\b(?:case[- ]insensitive\w*|(?:ignor\w+|regardless of|any) (?:the )?case)\b/) &&
    !hasFlag(stage, 'i', /ignore/) &&
    !stage.next &&
    !wish.says(/\bnames?\b/)
  ) {
    return { ...withFlag(stage, '-i', 'any case was asked for'), isWider: true };
  }
  const lacksNumbers =
    wish.says(/\bline numbers?\b/) && !hasFlag(stage, 'nlc', /line-number|count|files/) && !stage.next;
  return lacksNumbers && !wish.says(/\b(?:without|no)\b/)
    ? withFlag(stage, '-n', 'line numbers were asked for')
    : undefined;
};

const rawSizes: Trap = (stage, wish) => {
  const showsSizes = /^(?:du|df|free)$/.test(stage.program) || (stage.program === 'ls' && hasFlag(stage, 'ls'));
  if (!showsSizes || !wish.says(/\bhuman[- ]?(?:readable|friendly)/) || hasFlag(stage, 'hHbkmgB', /human|si|block/))
    return undefined;
  const isComputedWith = stagesAfter(stage).some(({ args }) =>
    args.some(({ value }) => /[+<>]|numfmt|^-\w*n/.test(value)),
  );
  return isComputedWith || stagesAfter(stage).some(({ program }) => program === 'numfmt')
    ? undefined
    : withFlag(stage, '-h', 'readable sizes were asked for');
};

/** `wc -l src/*.c` stops at the first level. */
const shallowGlob: Trap = (stage, wish) => {
  const glob = stage.args.at(-1);
  const [, folder = '.', pattern] = /^(?:([\w./~-]+)\/)?([\w.-]*\*[\w.*-]*)$/.exec(glob?.raw ?? '') ?? [];
  const reads =
    READS_FILES.test(stage.program) && !/zip|sed|sort/.test(stage.program) && !hasFlag(stage, 'rR', /recursive/);
  const others = stage.args.slice(0, -1).map(({ raw }) => raw);
  if (
    !pattern ||
    pattern.includes('**') ||
    !reads ||
    stage.isInner ||
    stage.previous ||
    !(wish.depth === 'deep' || (wish.says(/\ball (?:\S+ ){0,2}files (?:under|below)\b/) && !wish.depth)) ||
    others.some((raw) => /^[^'"]*\*/.test(raw))
  )
    return undefined;
  const name = pattern === '*' ? [] : ['-name', quoted(pattern)];
  const words = ['find', folder, '-type f', ...name, '-exec', stage.program, ...others, '{} +'];
  return { words, why: 'a * does not look into subfolders', isWider: true };
};

const fieldsInDoubleQuotes: Trap = (stage) => {
  const script = stage.args.find(
    ({ raw }) => /^"[^"\\'`]*\{[^"\\'`]*\$(?:\d|NF)[^"\\'`]*"$/.test(raw) && !/\$(?!\d|NF)/.test(raw),
  );
  if (!/^[gm]?awk$/.test(stage.program) || !script) return undefined;
  return withArgument(stage, script, quoted(script.raw.slice(1, -1)), 'in double quotes the shell would take $1');
};

/** A model likes to tidy the user's capitals. */
const otherCase: Trap = (stage, { text }) => {
  const word = stage.program === 'echo' && stage.args.length === 1 && !stage.next ? stage.args[0] : patternOf(stage);
  const at =
    word && /^[a-z][\w ]{2,}$/i.test(word.value)
      ? text.search(new RegExp(`(?<![\\w$./-])${word.value}(?![\\w/-]|\\.\\w)`, 'i'))
      : -1;
  if (!word || at < 1 || text.includes(word.value) || hasFlag(stage, 'i', /ignore/) || /case|capital/i.test(text))
    return undefined;
  // Unquoted, "errors" may well mean the lines with ERROR.
  const asked = text.slice(at, at + word.value.length);
  if (stage.program === 'grep' && !/["'`]/.test(text.charAt(at - 1)) && asked !== asked.toUpperCase()) return undefined;
  return withArgument(stage, word, word.raw.replace(word.value, asked), 'the request spells it otherwise');
};

const tabsInCsv: Trap = (stage, _, { cwd }) => {
  const cutsFields = stage.program === 'cut' && hasFlag(stage, 'f', /fields/) && !hasFlag(stage, 'd', /delimiter/);
  const source = [...stagesBefore(stage), stage];
  const table = source[0]?.args.find(({ value }) => /\.csv$/i.test(value));
  if (!cutsFields || !table || !source.every(({ program }) => /^(?:cut|cat|head|tail|grep|sort)$/.test(program)))
    return undefined;
  const path = resolve(cwd, table.value);
  const stats = targetStats(path);
  const header = stats?.isFile() && stats.size < MAX_TABLE_BYTES ? (textAt(path).split('\n', 1)[0] ?? '') : '';
  const separator = header.includes('\t') ? undefined : /[,;]/.exec(header)?.[0];
  return separator ? withFlag(stage, `-d'${separator}'`, 'cut parts fields at tabs') : undefined;
};

const quotedTilde: Trap = (stage, _, { cwd }) => {
  const path = stage.args.find(({ raw }) => /^(["'])~\/[^"']+\1$/.test(raw));
  if (!path || /^(?:echo|printf|[ef]?grep|rg|sed|awk|ssh|git|docker|kubectl)$/.test(stage.program)) return undefined;
  // A folder named ~ is a common accident, and quotes are the safe way to remove it.
  if (targetStats(resolve(cwd, '~')) || /^(?:rm|rmdir|shred)$/.test(stage.program)) return undefined;
  return withArgument(stage, path, `~/${path.raw.replace('~/', '')}`, 'a quoted ~ is no home folder');
};

const quotedGlob: Trap = (stage) => {
  const files = /^(?:cat|wc|ls|du|head|tail|md5sum|sha256sum|stat|file)$/.test(stage.program) ? operandsOf(stage) : [];
  const glob = files.find(({ raw }) => /^(["'])[\w./-]*\*[\w./*-]*\1$/.test(raw));
  if (!glob || stage.args.some(({ value }) => /^(?:-I|--(?:exclude|ignore|hide))$/.test(value))) return undefined;
  return withArgument(stage, glob, glob.value, 'a quoted * matches nothing');
};

/** xargs without the program that it runs. */
function ownPartOf(xargs: Stage): Stage {
  const [end] = innerRange(
    'xargs',
    xargs.args.map(({ value }) => value),
  );
  return { ...xargs, args: xargs.args.slice(0, end) };
}

const nulList: Trap = (stage) => {
  const [source, ...between] = stagesBefore(stage);
  const hasNuls = source?.program === 'find' && source.args.some(({ value }) => value === '-print0');
  if (!hasNuls || !between.every(({ program }) => program === 'sort')) return undefined;
  const why = '-print0 ends names with NUL';
  if (stage.program === 'sort' && !hasFlag(stage, 'zt', /zero/)) return withFlag(stage, '-z', why);
  return stage.program === 'xargs' && !hasFlag(ownPartOf(stage), '0d', /null|delim/)
    ? withFlag(stage, '-0', why)
    : undefined;
};

const lineList = onFind(({ terms, stage: { next } }) => {
  const wantsNuls = next?.program === 'xargs' && hasFlag(ownPartOf(next), '0', /null/);
  const tests = terms.filter(({ name }) => name !== '-print');
  if (!wantsNuls || hasLooseOr(terms) || tests.some(({ name }) => ACTS.test(name))) return undefined;
  return { terms: [...tests, term('-print0')], why: 'xargs -0 needs -print0' };
});

const unfilledBraces: Trap = (stage) => {
  const values = stage.args.map(({ value }) => value);
  if (stage.program !== 'xargs' || !values.includes('{}') || values.includes(';') || values.includes('+'))
    return undefined;
  const isPlain = ownPartOf(stage).args.every(({ value }) => /^-[0rt]+$/.test(value));
  return isPlain ? withFlag(stage, '-I{}', 'xargs fills in {} only with -I') : undefined;
};

const ONLY_A_LOOK = 'that would change the files, and only a look was asked for';
const UNPACKS = /^(?:gunzip|bunzip2|unxz)$/;

/** Asked only to look, a model often unpacks or edits in place. */
const inPlace: Trap = (stage, wish) => {
  const words = wordsOf(stage);
  if (!wish.onlyLooks) return undefined;
  if (stage.program === 'sed' && words.includes('-i') && !words.includes("''")) {
    return { words: words.filter((word) => word !== '-i'), why: ONLY_A_LOOK };
  }
  const isOnFiles = stage.isInner ? stage.next !== undefined : operandsOf(stage).length > 0;
  return UNPACKS.test(stage.program) && isOnFiles && !hasFlag(stage, 'clt', /stdout|list|test/)
    ? withFlag(stage, '-c', ONLY_A_LOOK)
    : undefined;
};

const unpackedThenRead = onFind(({ terms }, wish) => {
  const [unpacker, reader, other] = terms.filter(({ name }) => ACTS.test(name));
  const [program, ...rest] = unpacker?.values.map(({ raw }) => raw) ?? [];
  if (!wish.onlyLooks || !program || !UNPACKS.test(program) || rest.length !== 2 || reader?.name !== '-exec' || other)
    return undefined;
  const reads = reader.values.slice(0, -1).flatMap(({ raw, value }) => (value === '{}' ? [] : raw));
  const unpacks = term('-exec', program, '-c', '{}', '+');
  return {
    terms: [...terms.slice(0, terms.indexOf(unpacker as Term)), unpacks],
    suffix: `| ${reads.join(' ')}`,
    why: ONLY_A_LOOK,
  };
});

/** `-print -exec ls -l {} \;` lists each file twice. */
const listedTwice = onFind(({ terms }, wish) => {
  const [print, listing] = terms.slice(-2);
  if (print?.name !== '-print' || listing?.name !== '-exec' || listing.values[0]?.value !== 'ls' || !wish.text)
    return undefined;
  const wantsDetails = wish.says(/\b(?:details?|long|sizes?|permissions|owners?|dates?|info\w*|ls|contents?)\b/);
  return {
    terms: terms.filter((one) => one !== (wantsDetails ? print : listing)),
    why: 'each file would be listed twice',
  };
});

export const TEXT_TOOLS = [
  basicPattern,
  perlDigits,
  askedOfGrep,
  rawSizes,
  shallowGlob,
  fieldsInDoubleQuotes,
  otherCase,
  tabsInCsv,
  quotedTilde,
  quotedGlob,
  nulList,
  lineList,
  unfilledBraces,
  unpackedThenRead,
  inPlace,
  listedTwice,
];
