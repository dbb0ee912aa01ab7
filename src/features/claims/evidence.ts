const NUMBER = /\d+(?:\.\d+)?/g;
const GROUPED = /\d{1,3}(?:,\d{3})+(?:\.\d+)?/g;
/** The lines that panemate puts around an output. */
const FRAME = /^(?:\[.*\]|<\/?\w+.*>|\$ .*|I am in .*|total \d+\w?)$/;
/** Between sizes, between times, and between a share and its percentage. */
const UNITS = [1024, 1024 ** 2, 1024 ** 3, 1e3, 1e6, 1e9, 60, 3600, 86_400];
/** Among more, almost any figure is the sum or difference of two. */
const MOST_TO_COMBINE = 12;
/** Beyond these a model's own count or sum is a guess. */
const MOST_LINES = 200;
const MOST_TEXTS = 6;

export interface Figure {
  written: string;
  value: number;
  /** How far a value may be that rounds to it. */
  slack: number;
  /** The word after it. */
  unit: string;
}

/** The figures that a model has been shown, and those that follow from them in one simple step. */
export class Evidence {
  private readonly texts: readonly string[];
  private readonly numbers: number[];
  /** The latest texts, each as its lines. */
  private readonly tables: string[][];

  constructor(texts: readonly string[]) {
    this.texts = texts;
    this.numbers = [...new Set(texts.flatMap(numbersIn))];
    const rowsOf = (text: string): string[] => text.split('\n').filter((line) => line.trim() && !FRAME.test(line));
    this.tables = texts
      .slice(-MOST_TEXTS)
      .flatMap((text) => text.split(/^(?:\$ .*|<\/?\w+.*>)$/m))
      .map(rowsOf)
      .filter((rows) => rows.length > 0);
  }

  /** For a version or an address, which is no quantity. */
  quotes(written: string): boolean {
    return this.texts.some((text) => text.includes(written));
  }

  shows({ value, slack, unit }: Figure): boolean {
    const factors = /^(?:[kmgt]i?b?|\w*bytes?|ms|\w*sec\w*|min\w*|hours?|days?|°)$/i.test(unit) ? UNITS : [];
    const isNear = (other: number): boolean => Math.abs(other - value) <= slack;
    return this.numbers.some(
      (number) => isNear(number) || factors.some((factor) => isNear(number / factor) || isNear(number * factor)),
    );
  }

  /** `words` are those of its sentence, which may pick lines out. `beside` are the reply's figures that are shown. */
  implies({ value, slack, unit }: Figure, words: readonly string[], beside: readonly number[]): boolean {
    const derived = this.tables.flatMap((rows) => [...countsOf(rows, words), ...totalsOf(rows, words)]);
    const few = [beside, ...this.tables.map((rows) => rows.slice(0, MOST_TO_COMBINE + 1).flatMap(numbersIn))];
    const combined = few.flatMap((numbers) => (numbers.length <= MOST_TO_COMBINE ? combine(numbers, unit) : []));
    const sizes = /^[kmgt]i?b?$/i.test(unit) ? this.tables.map((rows) => bytesIn(rows) / bytesOf(unit)) : [];
    return [...derived, ...combined, ...sizes].some((other) => Math.abs(other - value) <= slack);
  }

  /** The most lines or words that one text has, so that a smaller count of some of them may be right. */
  get mostItems(): number {
    const itemsIn = (rows: string[]): number => (rows.length > 1 ? rows.length : (rows[0]?.split(/\s+/).length ?? 0));
    return Math.max(0, ...this.tables.map(itemsIn));
  }
}

/** `1,200` is one number in a sentence, and two in a CSV file. */
function numbersIn(text: string): number[] {
  const grouped = (text.match(GROUPED) ?? []).map((number) => number.replaceAll(',', ''));
  const plain = (text.match(NUMBER) ?? []).flatMap((number) =>
    number.includes('.') ? [number, ...number.split('.')] : number,
  );
  return [...plain, ...grouped].map(Number);
}

function countsOf(rows: readonly string[], words: readonly string[]): number[] {
  const all = [rows.length, rows.length - 1, new Set(rows).size, rows.join(' ').trim().split(/\s+/).length];
  return [...all, ...words.map((word) => having(word, rows).length)];
}

/** The sum, the mean and the median of each column of numbers, over all lines, and over those with one of the words. */
function totalsOf(rows: readonly string[], words: readonly string[]): number[] {
  if (rows.length > MOST_LINES) return [];
  return [rows, ...words.map((word) => having(word, rows))].flatMap((picked) => {
    const table = picked.map((row) => (row.match(NUMBER) ?? []).map(Number)).filter((row) => row.length > 0);
    const width = Math.min(MOST_TO_COMBINE, ...table.map((row) => row.length));
    return Array.from({ length: table.length > 1 ? width : 0 }).flatMap((_, column) => {
      const columns = [column, -1 - column].map((index) => table.map((row) => row.at(index) ?? 0));
      return columns.flatMap((values) => [sum(values), sum(values) / values.length, median(values)]);
    });
  });
}

/** The sum of sizes such as `356M`. */
function bytesIn(rows: readonly string[]): number {
  const sizes = rows.slice(0, MOST_LINES).map((row) => /\b(\d+(?:\.\d+)?)([KMGT])i?B?\b/.exec(row));
  return sum(sizes.map((size) => (size ? Number(size[1]) * bytesOf(size[2]) : 0)));
}

function bytesOf(unit = ''): number {
  return 1024 ** ('kmgt'.indexOf(unit.charAt(0).toLowerCase()) + 1);
}

function combine(numbers: readonly number[], unit: string): number[] {
  const pairs = numbers.flatMap((a, index) =>
    numbers.flatMap((b, other) => (index === other ? [] : [[a, b] as const])),
  );
  if (unit === '%')
    return [...numbers.map((a) => 100 - a), ...pairs.flatMap(([a, b]) => [(100 * a) / b, (100 * a) / (a + b)])];
  const products = numbers.length <= 3 ? pairs.flatMap(([a, b]) => [a * b, a / b]) : [];
  return [sum(numbers), ...products, ...pairs.flatMap(([a, b]) => [a + b, a - b])];
}

function having(word: string, rows: readonly string[]): string[] {
  return rows.filter((row) => row.toLowerCase().includes(word));
}

function median(numbers: readonly number[]): number {
  const middle = numbers.toSorted((a, b) => a - b).slice((numbers.length - 1) >> 1, (numbers.length >> 1) + 1);
  return sum(middle) / middle.length;
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
