/** Wakes an open card at the time that it asks for, on the clock of `performance.now()`. */
export class Alarm {
  private readonly ring: (now: number) => void;
  private timeout: NodeJS.Timeout | undefined;
  private immediate: NodeJS.Immediate | undefined;

  constructor(ring: (now: number) => void) {
    this.ring = ring;
  }

  /** Replaces the last time that was set. */
  set(at: number | undefined): void {
    clearTimeout(this.timeout);
    clearImmediate(this.immediate);
    if (at === undefined) return;
    // Timers fire before input is read. Keys that piled up while the process was busy must get their turn first.
    this.timeout = setTimeout(
      () => {
        this.immediate = setImmediate(this.ring, at);
      },
      Math.max(0, at - performance.now()),
    );
  }
}
