// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are what is looked for

const BINARY_NOTE = '[binary data, not shown]';
/** Controls that text has no use for, and bytes that were not UTF-8. */
const NOT_TEXT = /[\x00-\x06\x10-\x1a\x1c-\x1f\ufffd]/g;
const SURELY_BINARY = /\x00[\x00-\x06\ufffd]|[\x01-\x06\ufffd]\x00/;
/** Binary data holds short runs that look like text. */
const MIN_TEXT_LINES_BETWEEN = 8;

/** Latin-1 text and `find -print0` have a few such characters, and are still text. */
export function isBinaryLine(line: string): boolean {
  const count = line.length - line.replace(NOT_TEXT, '').length;
  return count >= 2 && (SURELY_BINARY.test(line) || (count >= 3 && count > line.length * 0.3));
}

export function holdsBinary(text: string): boolean {
  return text.search(NOT_TEXT) >= 0 && text.split('\n').some(isBinaryLine);
}

/** Puts a note in place of each stretch of binary data. */
export function withoutBinary(text: string): string {
  if (!holdsBinary(text)) return text;
  const lines: string[] = [];
  let noteAt = Number.NEGATIVE_INFINITY;
  for (const line of text.split('\n')) {
    if (!isBinaryLine(line)) lines.push(line);
    else if (lines.length - noteAt <= MIN_TEXT_LINES_BETWEEN) lines.length = noteAt + 1;
    else noteAt = lines.push(BINARY_NOTE) - 1;
  }
  return lines.join('\n');
}
