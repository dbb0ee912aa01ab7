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
const HOST = /(?<!file:)\/\/[^\s/]+|\b\w+\.(?:com|org|net|io|local|internal):\d+/g;

/** The first that matches counts. */
const KINDS: [Kind, RegExp][] = [
  // Blanks, rules, and the carets under a line of source.
  ['noise', /^[^\p{L}\p{N}]*$/u],
  ['passed', /^\s*(?:ok\b|[✓✔√]|(?:--- )?PASS\b|=== RUN)|\s(?:\.\.\. ok|PASSED)\b/],
  [
    'verdict',
    /^g?make(?:\[\d+\])?: (?:\*\*\* \[|Target)|\baborting due to|\bcould not compile|\bfor more information|\breturned \d+ exit status|^\W*(?:tests?:? +|test files +|found )?(?:\d+ (?:fail|error)\w*|fail(?:ed|ures?)?:?(?: \d+| tests? \d+)?)(?:\W*$|,| [|(]| in )/i,
  ],
  ['warning', /^\W*warn(?:ing)?\b|: warning\b|\wWarning: |\[WARN|\bWARN(?:ING)?\b|level\W+warn/],
  [
    'cause',
    /(?:\b[Ee]rror|ERROR|\wError|Exception|\b[Ff]atal|FATAL|CRITICAL|\bpanic)(?: ?[[(]?[A-Z]*\d+[\])]?)?[:\]] *\S|\b(?:ERROR|FATAL|CRITICAL) +\S|\bError (?:at|in) |\bpanicked at|^E {3}|\bundefined (?:reference|symbol)|^\s*not ok\b/,
  ],
  ['error', /^\s*[✗✘×●] |\bassert\w* .*(?:failed|==)|\b(?:expected|want)\b.+\b(?:got|but|actual)\b|\bgot\b.+\bwant\b/i],
];

export function readLine(text: string): Line {
  const start = text.slice(0, MAX_READ);
  const isLibrary = LIBRARY.test(start);
  const matched = KINDS.find(([, pattern]) => pattern.test(start))?.[0];
  const hasPlace = PLACE.test(start.replace(HOST, ''));
  const isFrame = isLibrary && (hasPlace || /^\s|^In file included/.test(start));
  const worded = matched ?? (isErrorLine(start.replace(PATH, '')) ? 'error' : 'plain');
  const kind = isFrame && matched !== 'cause' ? 'library' : worded;
  return { text, kind, shape: shapeOf(start), isPlace: hasPlace && !isLibrary };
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
  const unnamed = shape.replace(/(['"`‘]).*?['"`’]|\S*[0/_=]\S*|\S+\.\S+/g, '');
  return (unnamed.match(/\p{L}+/gu) ?? []).slice(0, 5).join(' ');
}

const LOG_LINE =
  /^.{0,60}?(?:\d\d:\d\d:\d\d|\b(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR)\b|\blevel"?[=:])|^\[ *\d+\.\d+\] /;
const SAMPLE_LINES = 200;
const FEWEST_LINES = 8;

/** Whether most lines start with a time or a level. A table with a column of times is data. */
export function isLog(text: string): boolean {
  const sample = text.split('\n', SAMPLE_LINES).filter((line) => /^\S/.test(line));
  const fieldCounts = new Set(sample.map((line) => line.split(/[,;\t]/).length));
  const isTable = fieldCounts.size === 1 && !fieldCounts.has(1) && !LOG_LINE.test(sample[0] ?? '');
  return (
    sample.length >= FEWEST_LINES && !isTable && sample.filter((line) => LOG_LINE.test(line)).length > sample.length / 2
  );
}

const DIAGNOSTIC =
  /^(?:\S+:\d+(?::\d+)?:? (?:- )?(?:fatal )?error\b|\S+\(\d+,\d+\): error|error(?:\[\w+\])?: |Traceback \(most|panic: |[ \t]+at .{1,200}:\d+\)?$|(?:--- | )?FAIL(?:ED)?[: ]|not ok \d|g?make.{0,5}: \*\*\*|npm (?:ERR!|error) )/m;

/** Whether text is what a failing build or test prints, and not source code or a diff that speaks of errors. */
export function isFailureReport(text: string): boolean {
  return DIAGNOSTIC.test(text) && !/^(?:diff --git|--- \S.*\n\+\+\+ )/m.test(text);
}
