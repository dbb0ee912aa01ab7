/** Parts of words that tell of a failure. They have no word boundaries, so that `TypeError` and coloured text match. */
const ERROR_WORDS =
  /error|err!|fail|fatal|panic|exception|traceback|denied|refused|not found|no such|cannot|can't|unable to|undefined ref|segmentation|timed out|no space|out of memory|killed|abort|critical|not ok/gi;

/** Mentions that report no failure: `0 errors`, `-Werror`, `src/errors.c`. */
const FALSE_ALARMS =
  /\b(?:0|no) (?:error|fail)|(?:error|fail)\w*[:=] ?0\b|-W[\w-]*error|[/_-]errors?\b|errors?[/_.-]\w/gi;

/** Where the next word that may tell of a failure begins, or -1. Cheap enough for every byte of a flood. */
export function findErrorWord(text: string, from: number): number {
  ERROR_WORDS.lastIndex = from;
  return ERROR_WORDS.exec(text)?.index ?? -1;
}

export function isErrorLine(line: string): boolean {
  return findErrorWord(line, 0) >= 0 && findErrorWord(line.replace(FALSE_ALARMS, ''), 0) >= 0;
}

/** Equal for lines that differ only in their numbers, so that a repeated error cannot crowd out a rare one. */
export function errorShape(line: string): string {
  return line.replace(/\d+/g, '0');
}
