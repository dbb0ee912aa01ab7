export interface Bench {
  model?: string;
  runs?: number;
  suite?: string[];
}

export interface Figure {
  what: string;
  /** The medians behind the result. */
  measured: string;
  result: number;
  /** The most that `result` may be. */
  limit: number;
  unit: string;
}

/** A row that this machine cannot measure. */
export class Skipped extends Error {}

export function notice(text: string): void {
  process.stderr.write(`${text}\n`);
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (index: number): number => sorted[index] ?? Number.NaN;
  return (at(Math.floor((sorted.length - 1) / 2)) + at(Math.floor(sorted.length / 2))) / 2;
}

export type Trial = () => Promise<number>;

/** The median of each trial. They take turns, in an order that rotates, so that a change of load falls on all alike. */
export async function interleaved<Name extends string>(
  trials: Record<Name, Trial>,
  runs: number,
  { warmUps = 1, beforeRound = async (): Promise<void> => {} } = {},
): Promise<Record<Name, number>> {
  const entries = Object.entries<Trial>(trials).map(([name, trial]) => ({ name, trial, values: [] as number[] }));
  for (let round = 0; round < warmUps + runs; round++) {
    await beforeRound();
    const first = round % entries.length;
    for (const { trial, values } of [...entries.slice(first), ...entries.slice(0, first)]) values.push(await trial());
  }
  const medians = entries.map(({ name, values }) => [name, median(values.slice(warmUps))]);
  return Object.fromEntries(medians);
}

export function rounded(value: number): string {
  const digits = Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return value.toLocaleString('en-US', digits);
}

export const ms = (value: number): string => `${rounded(value)} ms`;

export function againstNode(what: string, time: number, node: number, limit: number): Figure {
  return { what, measured: `${ms(time)}; \`node -e 0\` ${ms(node)}`, result: time / node, limit, unit: '×' };
}

export function markdownTable(figures: readonly Figure[]): string {
  const rows = figures.map(({ what, measured, result, limit, unit }) => {
    const holds = result <= limit ? 'yes' : '**no**';
    return [what, measured, `${rounded(result)} ${unit}`.trim(), `${rounded(limit)} ${unit}`.trim(), holds];
  });
  const head = ['What', 'Measured', 'Result', 'At most', 'Holds'];
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
