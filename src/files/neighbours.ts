/** `SecretVault.learn`: it is given the text round a part before that part is shown alone. */
export type LearnSecrets = (whole: string, shown: string) => void;

export interface Batch {
  lines: string[];
  /** These lines with the batches on either side, where a secret's name or its markers may stand. */
  surroundings(): string;
}

export async function* withNeighbours(batches: AsyncIterable<string[]>): AsyncGenerator<Batch> {
  const between = (before: string[], lines: string[], after: string[]): Batch => ({
    lines,
    surroundings: () => before.concat(lines, after).join('\n'),
  });
  let [previous, current]: [string[], string[]] = [[], []];
  for await (const next of batches) {
    // An empty batch is passed on, so that a reader can give up in the middle of an endless line.
    if (next.length === 0) yield between([], [], []);
    else {
      yield between(previous, current, next);
      [previous, current] = [current, next];
    }
  }
  yield between(previous, current, []);
}
