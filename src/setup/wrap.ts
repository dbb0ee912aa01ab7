/** A word, with any `quoted command` in it kept whole so that it can be copied. */
const WORD = /(?:`[^`]*`|\S)+/g;

/** Breaks prose at spaces. An indented line is a table's row or something to copy, and is left as it is. */
export function wrap(text: string, width: number): string[] {
  return text.split('\n').flatMap((line) => {
    if (line.length <= width || line.startsWith(' ')) return [line];
    const rows: string[] = [];
    for (const [word] of line.matchAll(WORD)) {
      const joined = `${rows.at(-1)} ${word}`;
      if (rows.length > 0 && joined.length <= width) rows[rows.length - 1] = joined;
      else rows.push(word);
    }
    return rows;
  });
}

/** A file or a pipe gets whole lines. */
export function roomOf(output: NodeJS.WriteStream): number {
  return (output.isTTY && output.columns) || Number.POSITIVE_INFINITY;
}
