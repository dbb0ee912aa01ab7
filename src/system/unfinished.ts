const unfinished = new Set<Promise<unknown>>();

/** For a write that its caller cannot wait for. The caller handles its failure. */
export function finishBeforeExit(work: Promise<unknown>): void {
  unfinished.add(work);
  void work.finally(() => unfinished.delete(work));
}

export async function allFinished(): Promise<void> {
  while (unfinished.size > 0) await Promise.allSettled(unfinished);
}
