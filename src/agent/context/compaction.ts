import { type HistoryEntry, requestLinesOf } from '../../core/messages.js';
import { clipOutput } from '../../terminal/output/clip.js';
import { sizeOfMessage } from './budget.js';
import { fairShares } from './shares.js';

/** Shares of the room. Half stays free, since each compaction makes the model read everything again. */
const TAIL_SHARE = 0.3;
const GIST_SHARE = 0.15;
const GOAL_SHARE = 0.1;
const PINNED_SHARE = 0.25;
const SCRATCHPAD_SHARE = 0.2;
const MIN_CLIPPED_BYTES = 200;

export const SHORTENED = '[The earlier conversation, shortened]';

/**
 * Replaces the older entries by a digest that the host writes: a small model summarises slowly and badly.
 * Pinned texts, the first request and the latest one are kept, and no call is parted from its results.
 */
export function compact(
  entries: readonly HistoryEntry[],
  roomBytes: number,
  lastStepOnly: boolean,
  pinned: readonly string[] = [],
  scratchpad = '',
): HistoryEntry[] {
  const start = startOfTail(entries, lastStepOnly ? 0 : roomBytes * TAIL_SHARE);
  const [dropped, tail] = [entries.slice(0, start), entries.slice(start)];
  if (dropped.length === 0) return clipToFit(tail, roomBytes);

  const goal = dropped[0]?.goal ?? dropped.find(({ request }) => request)?.request ?? '';
  const request = tail.some((entry) => entry.request) ? undefined : dropped.findLast((entry) => entry.request)?.request;
  const gist = lastThatFit(
    dropped.flatMap((entry) => entry.gist),
    roomBytes * GIST_SHARE,
  );
  const kept = pinned.filter((text) => !tail.some(({ message }) => message.content.includes(text)));
  const shares = fairShares(
    kept.map((text) => Buffer.byteLength(text)),
    roomBytes * PINNED_SHARE,
  );
  const content = [
    ...kept.map((text, index) => clipOutput(text, shares[index] ?? 0)),
    SHORTENED,
    ...(goal === request ? [] : [`First request: ${clipOutput(goal, Math.floor(roomBytes * GOAL_SHARE))}`]),
    ...gist,
    ...(scratchpad ? [clipOutput(scratchpad, Math.floor(roomBytes * SCRATCHPAD_SHARE))] : []),
    ...(request ? [`The request that you are working on: ${request}`] : []),
  ].join('\n');
  const requestLines = dropped.flatMap(requestLinesOf).filter((line) => gist.includes(line));
  const digest: HistoryEntry = { message: { role: 'user', content }, gist, goal, request, requestLines };
  return [digest, ...clipToFit(tail, roomBytes - sizeOfMessage(digest.message))];
}

/** The earliest safe boundary from which the rest fits, or else the latest. */
function startOfTail(entries: readonly HistoryEntry[], maxBytes: number): number {
  let start: number | undefined;
  let bytes = 0;
  for (const [index, { message }] of [...entries.entries()].reverse()) {
    bytes += sizeOfMessage(message);
    if (bytes > maxBytes && start !== undefined) break;
    if (message.role !== 'tool') start = index;
  }
  return start ?? 0;
}

function lastThatFit(lines: readonly string[], maxBytes: number): string[] {
  let room = maxBytes;
  const firstLeftOut = lines.findLastIndex((line) => {
    room -= Buffer.byteLength(line) + 1;
    return room < 0;
  });
  return lines.slice(firstLeftOut + 1);
}

/** One step can be too large alone. Its text is then cut, but never the user's own words. */
function clipToFit(entries: HistoryEntry[], roomBytes: number): HistoryEntry[] {
  if (entries.reduce((sum, { message }) => sum + sizeOfMessage(message), 0) <= roomBytes) return entries;
  const share = (roomBytes * 0.8) / entries.length;
  return entries.map((entry) => {
    const { content } = entry.message;
    const ownWords = entry.request && content.endsWith(entry.request) ? entry.request : '';
    const maxBytes = Math.max(MIN_CLIPPED_BYTES, Math.floor(share) - Buffer.byteLength(ownWords));
    const clipped = clipOutput(content.slice(0, content.length - ownWords.length), maxBytes);
    return {
      ...entry,
      message: { ...entry.message, content: [clipped.trimEnd(), ownWords].filter(Boolean).join('\n\n') },
    };
  });
}
