const QUIET_MS = 300;

/** Tells when no key has come for long enough that the next one is meant for what is on the screen. */
export class QuietTimer {
  private readonly onQuiet: () => void;
  private timeout: NodeJS.Timeout | undefined;
  private immediate: NodeJS.Immediate | undefined;

  constructor(onQuiet: () => void) {
    this.onQuiet = onQuiet;
  }

  restart(): void {
    this.cancel();
    // Timers fire before input is read. Keys that piled up while the process was busy must get their turn first.
    this.timeout = setTimeout(() => {
      this.immediate = setImmediate(this.onQuiet);
    }, QUIET_MS);
  }

  cancel(): void {
    clearTimeout(this.timeout);
    clearImmediate(this.immediate);
  }
}
