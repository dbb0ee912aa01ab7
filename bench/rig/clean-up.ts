const steps: (() => unknown)[] = [];

/** Runs when the row ends or is interrupted, the latest first. */
export function afterRow(step: () => unknown): void {
  steps.push(step);
}

export async function cleanUp(): Promise<void> {
  for (let step = steps.pop(); step; step = steps.pop()) await step();
}
