import type { CopilotEvent } from '../core/events.js';
import { messageOf } from '../core/failure.js';
import type { JournalEntry } from '../core/session.js';
import { shortId } from '../core/short-id.js';

type Listener = (entry: JournalEntry) => void;

const MAX_ENTRIES = 2000;

/** A session's latest events, in order. It is kept only in memory, since events hold text that is not redacted. */
export class Journal {
  /** Of the last entry. */
  seq = 0;
  private entries: JournalEntry[] = [];
  /** Each listener, with the `seq` at which it subscribed. It is sent only later entries. */
  private readonly listeners = new Map<Listener, number>();
  private readonly failed = new WeakSet<Listener>();
  private readonly undelivered: JournalEntry[] = [];
  private turnId: string | undefined;

  add(event: CopilotEvent): void {
    if (event.type === 'request') this.turnId = shortId();
    const entry = { seq: ++this.seq, turnId: this.turnId, event };
    if (event.type === 'done') this.turnId = undefined;
    if (this.entries.push(entry) >= 2 * MAX_ENTRIES) this.entries = this.entries.slice(-MAX_ENTRIES);
    // What a listener causes, such as the answer to a card, waits until all have seen the cause.
    if (this.undelivered.push(entry) > 1) return;
    for (let next = this.undelivered[0]; next; next = this.undelivered[0]) {
      for (const [listener, seen] of this.listeners) if (next.seq > seen) this.tell(listener, next);
      this.undelivered.shift();
    }
  }

  subscribe(listener: Listener, afterSeq = this.seq): () => void {
    const oldest = this.entries[0]?.seq ?? this.seq + 1;
    if (afterSeq < oldest - 1) this.tell(listener, { seq: oldest - 1, event: { type: 'gap' } });
    // The list may grow meanwhile, by what the listener does.
    for (const entry of this.entries) if (entry.seq > afterSeq) this.tell(listener, entry);
    this.listeners.set(listener, this.seq);
    return () => this.listeners.delete(listener);
  }

  /** No later subscriber gets what has been said so far. */
  forget(): void {
    this.entries = [];
  }

  /** One listener's fault must not break the turn, or keep an event from the others. */
  private tell(listener: Listener, entry: JournalEntry): void {
    try {
      listener(entry);
    } catch (error) {
      if (this.failed.has(listener)) return;
      this.failed.add(listener);
      this.add({ type: 'notice', message: `A listener failed on a ${entry.event.type} event: ${messageOf(error)}` });
    }
  }
}
