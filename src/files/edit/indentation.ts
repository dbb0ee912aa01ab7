const TAB_WIDTH = 4;

export const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? '';
export const isBlank = (line: string): boolean => line.trim() === '';

const widthOf = (indent: string): number => indent.replaceAll('\t', ' '.repeat(TAB_WIDTH)).length;

/** Turns the indentation that a model wrote into that of the file. */
export class Reindenter {
  /** The file's indentation for each one of the model's. */
  private readonly known: Map<string, string>;
  private readonly hasTabs: boolean;
  private readonly modelStep: number;
  /** Columns of the file for one of the model's. */
  private readonly scale: number;

  /** `pairs` are the matched lines, as the model wrote them and as the file has them. */
  constructor(pairs: [model: string, file: string][], modelLines: string[], fileLines: string[]) {
    this.known = new Map(pairs.toReversed().map(([model, file]) => [indentOf(model), indentOf(file)]));
    const near = [...this.known.values()].filter(Boolean);
    const samples = near.length > 0 ? near : fileLines.map(indentOf).filter(Boolean);
    this.hasTabs = samples.filter((indent) => indent.includes('\t')).length > samples.length / 2;
    this.modelStep = stepOf(modelLines);
    const shifts = new Set([...this.known].map(([model, file]) => widthOf(file) - widthOf(model)));
    const isOnlyShifted = shifts.size === 1 && !modelLines.some((line) => line.startsWith('\t'));
    this.scale = isOnlyShifted ? 1 : stepOf(fileLines) / this.modelStep;
  }

  /** A model may flatten its text, so the latest pair has the last word. */
  note(model: string, file: string): void {
    this.known.set(indentOf(model), indentOf(file));
  }

  apply(line: string): string {
    if (isBlank(line)) return '';
    const indent = indentOf(line);
    return (this.known.get(indent) ?? this.derive(widthOf(indent))) + line.slice(indent.length);
  }

  private derive(width: number): string {
    const distance = ([model]: [string, string]): number => Math.abs(width - widthOf(model));
    const [model = '', file = ''] = [...this.known].sort((a, b) => distance(a) - distance(b))[0] ?? [];
    const columns = width - widthOf(model);
    if (!this.hasTabs) return ' '.repeat(Math.max(0, file.length + Math.round(columns * this.scale)));
    const levels = Math.trunc(columns / this.modelStep);
    if (columns < 0) return file.slice(0, Math.max(0, file.length + levels));
    return file + '\t'.repeat(levels) + ' '.repeat(columns % this.modelStep);
  }
}

/** The commonest step between one line's indentation and the next one's. One column is alignment, and no step. */
function stepOf(lines: readonly string[]): number {
  const widths = lines.filter((line) => !isBlank(line)).map((line) => widthOf(indentOf(line)));
  const counts = new Map<number, number>();
  for (const [index, width] of widths.entries()) {
    const step = Math.abs(width - (widths[index - 1] ?? width));
    if (step > 1) counts.set(step, (counts.get(step) ?? 0) + 1);
  }
  return [...counts].sort(([a, ofA], [b, ofB]) => ofB - ofA || a - b)[0]?.[0] ?? TAB_WIDTH;
}
