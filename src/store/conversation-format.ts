import { type HistoryEntry, requestLinesOf } from '../core/messages.js';
import { isFields } from '../stream/json-value.js';

export const VERSION = 1;

export type ConversationLine =
  | ({ type: 'entry' } & HistoryEntry)
  /** What the model is sent from here on, in place of all earlier entries. */
  | { type: 'compaction'; entries: HistoryEntry[] }
  | { type: 'tools'; names: string[] }
  | { type: 'profile'; name: string }
  | { type: 'pin'; key: string; text: string }
  | ({ type: 'picture' } & SavedPicture);

/** Its pixels cannot be masked, so they are never saved. */
export interface SavedPicture {
  /** The start of its file's SHA-256. */
  id: string;
  name: string;
  path?: string;
}

export interface SavedConversation {
  entries: HistoryEntry[];
  /** The tools that were added along the way. */
  tools: string[];
  /** The texts that outlast compaction, by key. */
  pins: Record<string, string>;
  pictures?: SavedPicture[];
  /** Of its last request, if it ever had one. */
  profile?: string;
}

const isText = (value: unknown): boolean => typeof value === 'string';
const isListOf = (value: unknown, isItem: (item: unknown) => boolean): boolean =>
  Array.isArray(value) && value.every(isItem);
const isCall = (call: unknown): boolean =>
  isFields(call) && isText(call.id) && isText(call.name) && isFields(call.args);

export function isNewerHeader(line: unknown): boolean {
  return isFields(line) && line.type === 'conversation' && Number(line.version) > VERSION;
}

export function isConversationLine(line: unknown): line is ConversationLine {
  if (!isFields(line)) return false;
  if (line.type === 'compaction') return isListOf(line.entries, isEntry);
  if (line.type === 'tools') return isListOf(line.names, isText);
  if (line.type === 'profile') return isText(line.name);
  if (line.type === 'pin') return isText(line.key) && isText(line.text);
  if (line.type === 'picture') return [line.id, line.name, line.path ?? ''].every(isText);
  return line.type === 'entry' && isEntry(line);
}

function isEntry(entry: unknown): boolean {
  if (!isFields(entry) || !isFields(entry.message) || !isListOf(entry.gist, isText)) return false;
  if (!isListOf(entry.requestLines ?? [], isText)) return false;
  const { role, content, calls, callId, name } = entry.message;
  if (![content, entry.request ?? '', entry.goal ?? ''].every(isText)) return false;
  if (role === 'assistant') return isListOf(calls, isCall);
  return role === 'user' || (role === 'tool' && isText(callId) && isText(name));
}

/** Where the conversation stood after these lines. */
export function replay(lines: readonly ConversationLine[]): SavedConversation {
  const saved: SavedConversation = { entries: [], tools: [], pins: {} };
  const lastTold = lines.findLastIndex(({ type }) => type === 'entry' || type === 'compaction');
  for (const [index, line] of lines.entries()) {
    if (line.type === 'entry') saved.entries.push(line);
    if (line.type === 'compaction') saved.entries = withRequestLines(line.entries, saved.entries);
    if (line.type === 'tools') saved.tools.push(...line.names);
    if (line.type === 'picture')
      saved.pictures = [...(saved.pictures ?? []), { id: line.id, name: line.name, path: line.path }];
    if (line.type === 'profile') saved.profile = line.name;
    // A crash can come between a pin and the message that tells it to the model.
    if (line.type === 'pin' && (index < lastTold || saved.entries.at(-1)?.message.content.includes(line.text)))
      saved.pins[line.key] = line.text;
  }
  return { ...saved, entries: withEveryCallAnswered(saved.entries) };
}

/** Version 0.1.0 saved no `requestLines`, so they are found among the entries that the digest replaced. */
function withRequestLines([digest, ...tail]: HistoryEntry[], replaced: HistoryEntry[]): HistoryEntry[] {
  if (digest?.goal === undefined) return digest ? [digest, ...tail] : [];
  const requestLines = replaced.flatMap(requestLinesOf).filter((line) => digest.gist.includes(line));
  return [{ requestLines, ...digest }, ...tail];
}

/** All that was said, also what compaction has since taken from the model. */
export function transcriptOf(lines: readonly ConversationLine[]): HistoryEntry[] {
  return withEveryCallAnswered(lines.filter((line) => line.type === 'entry'));
}

/** Providers refuse a call with no result and a result with no call, and nothing may run again. */
function withEveryCallAnswered(entries: readonly HistoryEntry[]): HistoryEntry[] {
  const paired: HistoryEntry[] = [];
  const open = new Map<string, string>();
  const closeCalls = (): void => {
    for (const [callId, name] of open) {
      const content = 'panemate stopped before this call had a result. It may or may not have run.';
      paired.push({ message: { role: 'tool', callId, name, content }, gist: [] });
    }
    open.clear();
  };
  for (const entry of entries) {
    const { message } = entry;
    if (message.role !== 'tool') closeCalls();
    else if (!open.delete(message.callId)) continue;
    paired.push(entry);
    if (message.role === 'assistant') for (const { id, name } of message.calls) open.set(id, name);
  }
  closeCalls();
  return paired;
}
