import { gistOf, readLine } from './line-kinds.js';

const LEVEL =
  /^.{0,60}?(?:\b(?:TRACE|DEBUG|INFO|NOTICE|LOG|WARN|WARNING|ERROR|DBG|INF|WRN|ERR)\b|\[(?:\w+:)?(?:debug|info|notice|warn|error)\])|\b(?:level|severity)"?[=:] ?"?(?:[a-zA-Z]{4}|\d0\b)/;
/** Those of the kernel, syslog, web servers and Kubernetes, which name no level. */
const LOG_FORM =
  /^\[ *\d+\.\d+\] |^.{0,20}\d\d:\d\d:\d\d\S* \S+ (?:\S+\[\d+\]|kernel): |\[\d+\/\w{3}\/\d{4}[: ]\d\d:\d\d:\d\d|^[IWEF]\d{4} \d\d:/;
const STARTS_WITH_TIME = /^(?:\S+ +\| |\d+:[A-Z] )?\W?(?:[\d/. -]|[A-Z][a-z]{2} )*T?\d\d:\d\d:\d\d/;
const SAMPLE = { lines: 200, lineLength: 400 };
const FEWEST_LINES = 8;

/** Whether most lines are a log's. A time alone makes none: `ps`, `ls`, `git blame` and many a table have one too. */
export function isLog(text: string): boolean {
  const sample = text
    .split('\n', SAMPLE.lines)
    .filter((line) => /^\S/.test(line))
    .map((line) => line.slice(0, SAMPLE.lineLength));
  const isMarked = (line: string): boolean => LEVEL.test(line) || LOG_FORM.test(line);
  const first = sample[0] ?? '';
  const hasHeader = /^[^\d,;\t]+(?:[,;\t][^\d,;\t]+)+$/.test(first) && !isMarked(first);
  if (sample.length < FEWEST_LINES || hasHeader) return false;
  if (sample.filter(isMarked).length > sample.length / 2) return true;
  // A program says the same few things again and again, and people do not.
  const said = sample
    .filter((line) => STARTS_WITH_TIME.test(line))
    .map((line) => gistOf(readLine(line)))
    .filter((gist) => gist.includes(' '));
  return said.length > sample.length / 2 && new Set(said).size <= said.length / 2;
}

const DIAGNOSTIC =
  /^(?:\S+:\d+(?::\d+)?:? (?:- )?(?:fatal )?error\b|\S+\(\d+,\d+\): error|error(?:\[\w+\]: |: .*\n +-->)|Traceback \(most.*\n {2}File |panic: |[ \t]+at .{1,200}:\d+\)?$|(?:--- | )?FAIL(?:ED)?[: ]|not ok \d|g?make.{0,5}: \*\*\*|npm (?:ERR!|error) )/m;
/** Further from the end, a bare `error:` is as likely a key of some settings. */
const END_LENGTH = 1000;
/** A diff, a history or a document may quote any error. */
const QUOTING = /^(?:diff --git|commit [\da-f]{40}|```|--- \S.*\n\+\+\+ )/m;

/** Whether text is what a failing build or test prints, and not source code or a document that speaks of errors. */
export function isFailureReport(text: string): boolean {
  return (DIAGNOSTIC.test(text) || /^error: /m.test(text.slice(-END_LENGTH))) && !QUOTING.test(text);
}

const STARTS_AS_DIFF = /^(?:diff |Only in |--- \S.*\n\+\+\+ |\d+(?:,\d+)?[acd]\d+(?:,\d+)?\n)/;
const PASSED_OVER = /^(?:\/\S+\/)?(?:find|fd|du|df|ls|stat|wc|[ef]?grep|rg): /m;

/** Whether a command that failed still gave what it was asked for: files that differ, or all but an unreadable one. */
export function isResult(text: string): boolean {
  return STARTS_AS_DIFF.test(text) || (PASSED_OVER.test(text) && !isFailureReport(text));
}
