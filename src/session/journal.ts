import type { CopilotEvent } from '../core/events.js';
import { messageOf } from '../core/failure.js';
import type { JournalEntry } from '../core/session.js';
import { shortId } from '../core/short-id.js';

type Listener = (entry: JournalEntry) => void;

/** Past either, the older half goes. */
const MAX_ENTRIES = 50_000;
const MAX_CHARACTERS = 16_000_000;

/** Most events are pieces of a reply, which are kept as their text alone, in a third of the memory. */
type Kept = CopilotEvent | string;

const sizeOf = (kept: Kept): number => (typeof kept === 'string' ? kept : JSON.stringify(kept)).length;

/** A session's latest events, in order. It is kept only in memory, since events hold text that is not redacted. */
export class Journal {
  /** Of the last entry. */
  seq = 0;
  private events: Kept[] = [];
  private turnIds: (string | undefined)[] = [];
  private characters = 0;
  /** Each listener, with the `seq` at which it subscribed. It is sent only later entries. */
  private readonly listeners = new Map<Listener, number>();
  private readonly failed = new WeakSet<Listener>();
  private readonly undelivered: JournalEntry[] = [];
  private turnId: string | undefined;

  add(event: CopilotEvent): void {
    if (event.type === 'request') this.turnId = shortId();
    const entry = { seq: ++this.seq, turnId: this.turnId, event };
    if (event.type === 'done') this.turnId = undefined;
    this.keep(entry);
    // What a listener causes, such as the answer to a card, waits until all have seen the cause.
    if (this.undelivered.push(entry) > 1) return;
    for (let next = this.undelivered[0]; next; next = this.undelivered[0]) {
      for (const [listener, seen] of this.listeners) if (next.seq > seen) this.tell(listener, next);
      this.undelivered.shift();
    }
  }

  subscribe(listener: Listener, afterSeq = this.seq): () => void {
    // The list may grow or shrink meanwhile, by what the listener does.
    for (let told = afterSeq; told < this.seq; ) {
      const entry = this.entryAfter(told);
      told = entry.seq;
      this.tell(listener, entry);
    }
    this.listeners.set(listener, this.seq);
    return () => this.listeners.delete(listener);
  }

  /** No later subscriber gets what has been said so far. */
  forget(): void {
    this.drop(this.events.length);
  }

  private keep({ event, turnId }: JournalEntry): void {
    const kept = event.type === 'text' ? event.text : event;
    while (this.events.length >= MAX_ENTRIES || this.characters > MAX_CHARACTERS)
      this.drop(Math.ceil(this.events.length / 2));
    this.events.push(kept);
    this.turnIds.push(turnId);
    this.characters += sizeOf(kept);
  }

  private drop(count: number): void {
    this.events = this.events.slice(count);
    this.turnIds = this.turnIds.slice(count);
    this.characters = this.events.reduce((sum, kept) => sum + sizeOf(kept), 0);
  }

  private entryAfter(seq: number): JournalEntry {
    const dropped = this.seq - this.events.length;
    const kept = this.events[seq - dropped];
    if (kept === undefined) return { seq: dropped, event: { type: 'gap' } };
    const event = typeof kept === 'string' ? ({ type: 'text', text: kept } as const) : kept;
    return { seq: seq + 1, turnId: this.turnIds[seq - dropped], event };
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
