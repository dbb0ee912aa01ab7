import type { FailedCommand } from '../../facts/suspects.js';

/** A look at a file or two may come between a failure and the request about it. */
const MOST_SINCE = 4;

/** The commands that have just failed, and have not worked since. */
export class Failures {
  private entries: { failed: FailedCommand; since: number }[] = [];

  /** The latest first. */
  get open(): FailedCommand[] {
    return this.entries.map(({ failed }) => failed);
  }

  /** For each command that has ended, the user's or panemate's. */
  note(ran: FailedCommand, hasFailed: boolean): void {
    const older = this.entries
      .filter(({ failed, since }) => failed.command !== ran.command && since < MOST_SINCE)
      .map(({ failed, since }) => ({ failed, since: since + 1 }));
    this.entries = hasFailed ? [{ failed: ran, since: 0 }, ...older] : older;
  }

  clear(): void {
    this.entries = [];
  }
}
