import { useLayoutEffect, useState } from 'preact/hooks';

/** A value outside the components, which those that use it are drawn again for. */
export class Watched<Value> {
  value: Value;
  readonly watchers = new Set<() => void>();

  constructor(value: Value) {
    this.value = value;
  }

  set(value: Value): void {
    this.value = value;
    for (const watcher of this.watchers) watcher();
  }
}

export function useWatched<Value>(watched: Watched<Value>): Value {
  const [, setCount] = useState(0);
  useLayoutEffect(() => {
    const watcher = (): void => setCount((count) => count + 1);
    watched.watchers.add(watcher);
    return () => void watched.watchers.delete(watcher);
  }, [watched]);
  return watched.value;
}
