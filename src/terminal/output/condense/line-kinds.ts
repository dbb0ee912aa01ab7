import { isErrorLine } from '../error-lines.js';

/**
 * What a line of a program's report is. A `cause` gives an error with its message, an `error` only mentions one, and a
 * `verdict` says that something has failed, which the exit code says too.
 */
export type Kind = 'noise' | 'library' | 'passed' | 'verdict' | 'cause' | 'warning' | 'error' | 'plain';

export interface Line {
  text: string;
  kind: Kind;
  /** Equal for lines that differ only in their numbers, dates and ids. */
  shape: string;
  /** It names a line of the user's own code. */
  isPlace: boolean;
}

/** The rest of a longer line decides nothing. */
const MAX_READ = 400;

const PLACE = /\w\.[a-z]\w{0,5}(?::\d|\(\d|"?,? (?:on )?line \d|: line \d)/i;
const LIBRARY =
  /\bnode:|node_modules\/|(?:site|dist)-packages\/|\/lib\/(?:python|ruby|jvm)|<frozen |\/usr\/(?:local\/)?(?:include|lib|go)\/|\/rustc\/|\.cargo\/registry|\/gems\/|\/pkg\/mod\/|\/go\/src\/|\/sysdeps\/|^\s*at (?:javax?|jdk|sun|kotlin|scala|org\.(?:junit|gradle|apache|springframework)|System|Microsoft)\.|\((?:<anonymous>|Native Method)\)$/;
const PATH = /\/[\w./-]+/g;
/** The one number that tells a request that failed from the rest. */
const BAD_STATUS =
  /\b(?:GET|HEAD|POST|PUT|PATCH|DELETE) \S+(?: HTTP\/\S+)? (?:- |-> )?([45]\d\d)\b|\bstatus(?:_?code)?"?[=:] ?"?([45]\d\d)\b/i;
const NAME = /[0/_=]|.\../;
const HOST = /(?<!file:)\/\/[^\s/]+|\b\w+\.(?:com|org|net|io|local|internal):\d+/g;

/** The first that matches counts. */
const KINDS: [Kind, RegExp][] = [
  // Blanks, rules, and the carets under a line of source.
  ['noise', /^[^\p{L}\p{N}]*$/u],
  ['passed', /^\s*(?:ok\b|[✓✔√]|(?:--- )?PASS\b|=== RUN|# Subtest: )|\s(?:\.\.\. ok|PASSED)\b/],
  [
    'verdict',
    /^g?make(?:\[\d+\])?: (?:\*\*\* \[|Target)|\baborting due to|\bcould not compile|\bfor more information|\breturned \d+ exit status|^\W*(?:tests?:? +|test files +|found )?(?:\d+ (?:fail|error)\w*|fail(?:ed|ures?)?:?(?: \d+| tests? \d+)?)(?:\W*$|,| [|(]| in )/i,
  ],
  ['warning', /^\W*warn(?:ing)?\b|: warning\b|\wWarning: |\[WARN|\bWARN(?:ING)?\b|level\W+warn/],
  [
    'cause',
    /(?:\b[Ee]rror|ERROR|\wError|Exception|\b[Ff]atal|FATAL|CRITICAL|\bpanic)(?: ?[[(]?[A-Z]*\d+[\])]?)?[:\]] *\S|\b(?:ERROR|FATAL|CRITICAL) +\S|\bError (?:at|in) |\bpanicked at|^E {3}|\bundefined (?:reference|symbol)|^\s*not ok\b|^CONFLICT \(/,
  ],
  ['error', /^\s*[✗✘×●] |\bassert\w* .*(?:failed|==)|\b(?:expected|want)\b.+\b(?:got|but|actual)\b|\bgot\b.+\bwant\b/i],
];

export function readLines(text: string): Line[] {
  let isInTraceback = false;
  return text.split('\n').map((written) => {
    const line = readLine(written);
    if (!/^\S/.test(written)) return line;
    // Python's exception is the first line that is not indented, and may have any name.
    const endsTraceback = isInTraceback;
    isInTraceback = written.startsWith('Traceback (most recent call last)');
    return isInTraceback ? { ...line, kind: 'verdict' } : endsTraceback ? { ...line, kind: 'cause' } : line;
  });
}

export function readLine(text: string): Line {
  const start = text.slice(0, MAX_READ);
  const isLibrary = LIBRARY.test(start);
  const matched = KINDS.find(([, pattern]) => pattern.test(start))?.[0];
  const hasPlace = PLACE.test(start.replace(HOST, ''));
  const isFrame = isLibrary && (hasPlace || /^\s|^In file included/.test(start));
  const status = BAD_STATUS.exec(start)?.slice(1).join('') ?? '';
  const worded = matched ?? (status || isErrorLine(start.replace(PATH, '')) ? 'error' : 'plain');
  const kind = isFrame && matched !== 'cause' ? 'library' : worded;
  return { text, kind, shape: shapeOf(start) + status, isPlace: hasPlace && !isLibrary };
}

export function shapeOf(line: string): string {
  return line
    .replace(/\b(?=[a-f-]{0,20}\d)[\da-f-]{8,}\b|0x[\da-f]+|\d+/gi, '0')
    .replace(/\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\b/g, '0')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Equal also for lines that differ in names: their first plain words. */
export function gistOf({ shape }: Line): string {
  const unnamed = shape.replace(/['"`‘][^'"`‘’]*['"`’]/g, '').replace(/\S+/g, (word) => (NAME.test(word) ? '' : word));
  return (unnamed.match(/\p{L}+/gu) ?? []).slice(0, 5).join(' ');
}
