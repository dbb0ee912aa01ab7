import type { ServerResponse } from 'node:http';
import type { JournalEntry } from '../../core/session.js';
import { printableJson } from '../../privacy/control-characters.js';
import { jsonLine } from '../one-shot/json-events.js';
import type { ServedSession } from './served-session.js';

const HEARTBEAT_MS = 15_000;
const GAP = { type: 'notice', message: 'The events before this one are no longer kept.' } as const;

/**
 * Writes the events after `afterSeq`, until the client or the session goes. Nothing is queued for a client that reads
 * slowly: it is left alone until its socket has room, and then goes on from the journal.
 */
export function streamEvents(served: ServedSession, response: ServerResponse, afterSeq: number, isFull: boolean): void {
  const { session, files, ended } = served;
  let [written, isBehind] = [afterSeq, false];
  let unsubscribe = (): void => {};

  function write({ seq, event }: JournalEntry): void {
    if (isBehind) return;
    written = seq;
    const line = isFull
      ? `${printableJson({ ...event, files: files.get(seq) })}\n`
      : jsonLine(event.type === 'gap' ? GAP : event);
    if (line) isBehind = !response.write(`id: ${seq}\ndata: ${line}\n`);
  }

  function catchUp(): void {
    unsubscribe();
    isBehind = false;
    unsubscribe = session.subscribe(write, written);
  }

  const heartbeat = setInterval(() => isBehind || response.write(':\n\n'), HEARTBEAT_MS).unref();
  function end(): void {
    clearInterval(heartbeat);
    unsubscribe();
    ended.signal.removeEventListener('abort', end);
    response.off('close', end);
    const isTold = isFull && ended.signal.reason === 'closed';
    response.off('drain', catchUp).end(isTold ? `id: ${written}\ndata: {"type":"closed"}\n\n` : undefined);
  }
  ended.signal.addEventListener('abort', end);
  response.on('drain', catchUp).on('close', end);
  response.writeHead(200, { 'content-type': 'text/event-stream; charset=utf-8' }).flushHeaders();
  catchUp();
}
