import type { TaskOutline } from '../../core/events.js';

/** Holds the first try to quit while tasks run, as a shell does with stopped jobs. */
export class QuitWarning {
  private warnedOf: number[] = [];

  /** Undefined when there is nothing to lose, or the user has just been told. */
  take(tasks: readonly TaskOutline[] = []): string | undefined {
    const ids = tasks.map(({ id }) => id);
    if (ids.every((id) => this.warnedOf.includes(id))) return undefined;
    this.warnedOf = ids;
    return `${ids.length > 1 ? `Tasks ${ids.join(', ')} are` : `Task ${ids[0]} is`} not done. Quit again to end ${ids.length > 1 ? 'them' : 'it'}, or see /tasks.`;
  }

  /** The user has gone on to something else. */
  reset(): void {
    this.warnedOf = [];
  }
}
