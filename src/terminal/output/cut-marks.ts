/** Stands on a line of its own, in place of whole lines. */
export function linesCutMark(count: number): string {
  return `[... ${count} ${count === 1 ? 'line' : 'lines'} cut ...]`;
}

/** Stands inside a line. */
export function bytesCutMark(count: number): string {
  return `[... ${count} bytes cut ...]`;
}

/** How many lines of the original output this line stands for. */
export function linesBehind(line: string): number {
  return Number(/^\[\.\.\. (\d{1,15}) lines? cut \.\.\.\]$/.exec(line)?.[1] ?? 1);
}

/** The text around a line's cut, and the size of that cut. */
export function splitAtBytesCut(line: string): { before: string; cut: number; after: string } | undefined {
  const found = /\[\.\.\. (\d{1,15}) bytes cut \.\.\.\]/.exec(line);
  if (!found) return undefined;
  return {
    before: line.slice(0, found.index),
    cut: Number(found[1]),
    after: line.slice(found.index + found[0].length),
  };
}
