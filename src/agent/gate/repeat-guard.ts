import type { RequestedCall } from '../../core/messages.js';

/** Remembers, for one turn, the calls that would only fail again. */
export class RepeatGuard {
  private readonly failed = new Set<string>();

  blocks(call: RequestedCall): boolean {
    return this.failed.has(keyOf(call));
  }

  /** After a command or an edit, what failed before may work. */
  noteChange(): void {
    this.failed.clear();
  }

  noteFailure(call: RequestedCall): void {
    this.failed.add(keyOf(call));
  }
}

function keyOf({ name, args }: RequestedCall): string {
  // A new reason does not make it a new call.
  const { reason: _, ...meaningful } = args;
  return JSON.stringify([name, Object.entries(meaningful).sort(([a], [b]) => a.localeCompare(b))]);
}
