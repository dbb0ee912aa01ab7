const PATIENCE_MS = 240_000;

/** A limit on a hang. */
export async function within<T>(work: Promise<T>, what: () => string): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`Waited ${PATIENCE_MS / 1000} s for ${what()}`)), PATIENCE_MS);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** Items that arrive on their own time, taken in order. */
export class Arrivals<T> {
  private readonly what: string;
  private readonly items: T[] = [];
  private waiting: ((item: T) => void) | undefined;

  constructor(what: string) {
    this.what = what;
  }

  add(item: T): void {
    if (this.waiting) this.waiting(item);
    else this.items.push(item);
    this.waiting = undefined;
  }

  clear(): void {
    this.items.length = 0;
  }

  next(): Promise<T> {
    if (this.items.length > 0) return Promise.resolve(this.items.shift() as T);
    const arrival = new Promise<T>((resolve) => {
      this.waiting = resolve;
    });
    return within(arrival, () => `${this.what}.`);
  }
}
