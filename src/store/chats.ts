import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { Failure, messageOf } from '../core/failure.js';
import type { HistoryEntry } from '../core/messages.js';
import { removeAuditRecords } from './audit-log.js';
import { ConversationFile, conversationsFolder, SUFFIX } from './conversation-file.js';
import { transcriptOf } from './conversation-format.js';
import { removeTypedLines } from './typed-lines.js';

export interface Chat {
  id: string;
  changed: Date;
  /** The first request. */
  title: string;
  /** In a search: the text around the first word. */
  excerpt?: string;
}

const EXCERPT_BEFORE = 25;
const EXCERPT_LENGTH = 120;

/** The latest first. Only the start of a file is read, and only when the caller comes to it. */
export function* chatsIn(stateFolder: string): Generator<Chat> {
  for (const { file, changed } of byAge(stateFolder)) {
    const title = titleOf(file);
    if (title !== undefined) yield { id: file.id, changed, title };
  }
}

/** Those whose requests, answers, calls and results hold every word, in any case. The latest first. */
export function* searchChats(stateFolder: string, words: readonly string[]): Generator<Chat> {
  const wanted = words.map((word) => word.toLowerCase());
  const asStored = wanted.map((word) => JSON.stringify(word).slice(1, -1));
  for (const { file, changed } of byAge(stateFolder)) {
    try {
      // Parsing costs far more than this look at the raw text.
      const stored = readFileSync(file.path, 'utf8').toLowerCase();
      if (!asStored.every((word) => stored.includes(word))) continue;
      const said = transcriptOf([...file.lines()])
        .flatMap(textsOf)
        .join('\n');
      const lowered = said.toLowerCase();
      if (!wanted.every((word) => lowered.includes(word))) continue;
      const at = lowered.indexOf(wanted[0] ?? '');
      const start = Math.max(lowered.lastIndexOf('\n', at) + 1, at - EXCERPT_BEFORE);
      const [excerpt] = said.slice(start, start + EXCERPT_LENGTH).split('\n');
      yield { id: file.id, changed, title: titleOf(file) ?? '', excerpt };
    } catch {
      // The list tells which ones cannot be read.
    }
  }
}

export function take<T>(items: Iterable<T>, count: number): T[] {
  const taken: T[] = [];
  for (const item of items) if (taken.push(item) >= count) break;
  return taken;
}

export function idsStartingWith(stateFolder: string, prefix: string): string[] {
  const folder = conversationsFolder(stateFolder);
  const ids = (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith(SUFFIX) && name.startsWith(prefix))
    .map((name) => name.slice(0, -SUFFIX.length));
  return ids.includes(prefix) ? [prefix] : ids;
}

/** The saved conversation whose id starts so, or with no id the latest. */
export function findChat(stateFolder: string, id?: string): ConversationFile {
  const latest = (count: number): string[] => take(chatsIn(stateFolder), count).map((chat) => chat.id);
  const prefix = id?.trim().toLowerCase();
  if (prefix === '') throw new Failure('usage', 'The id is empty. `panemate chats` lists the ids.');
  const matches = prefix ? idsStartingWith(stateFolder, prefix) : latest(1);
  if (matches.length === 1) return new ConversationFile(stateFolder, matches[0]);
  if (matches.length > 1) {
    const some = matches.slice(0, 5).join(', ');
    throw new Failure('failed', `Several conversations start with ${id}, such as ${some}. Give more of the id.`);
  }
  const others = latest(5).join(', ');
  if (!others) throw new Failure('failed', 'No conversation has been saved yet. Start a new one.');
  throw new Failure(
    'failed',
    `There is no conversation ${id}. The latest are ${others}; \`panemate chats\` lists more.`,
  );
}

/** Deletes them with their audit records. If one is unknown or open, none is deleted. Returns the whole ids. */
export async function deleteChats(stateFolder: string, ids: readonly string[]): Promise<string[]> {
  const whole = [...new Set(ids.map((id) => findChat(stateFolder, id).id))];
  const files = whole.map((id) => new ConversationFile(stateFolder, id));
  try {
    const open = files.find((file) => !file.lock());
    if (open) {
      const cure = 'Type /clear or /quit there, and try again. Nothing was deleted.';
      throw new Failure('failed', `Conversation ${open.id} is open in a copilot. ${cure}`);
    }
    await remove(stateFolder, whole, (id) => whole.includes(id));
    return whole;
  } finally {
    for (const file of files) file.close();
  }
}

/** The ids of those that a copilot is writing. */
export function openChats(stateFolder: string): string[] {
  return idsStartingWith(stateFolder, '').filter((id) => {
    const file = new ConversationFile(stateFolder, id);
    const isFree = file.lock();
    file.close();
    return !isFree;
  });
}

/** Also deletes the audit records of conversations that were never saved. Open ones stay. */
export async function deleteAllChats(stateFolder: string): Promise<{ deleted: string[]; open: string[] }> {
  const open = openChats(stateFolder);
  const deleted = idsStartingWith(stateFolder, '').filter((id) => !open.includes(id));
  await remove(stateFolder, deleted, (id) => !open.includes(id));
  return { deleted, open };
}

/** The audit records go first: while a conversation's file is there, the deletion can be asked for again. */
async function remove(stateFolder: string, ids: readonly string[], isDoomed: (id: string) => boolean): Promise<void> {
  try {
    await removeAuditRecords(stateFolder, isDoomed);
    await removeTypedLines(stateFolder, isDoomed);
    for (const id of ids) rmSync(new ConversationFile(stateFolder, id).path, { force: true });
  } catch (error) {
    const cure = `Make room in ${stateFolder}, or check its permissions, and try again.`;
    throw new Failure('failed', `The deletion did not finish (${messageOf(error)}). ${cure}`);
  }
}

function* byAge(stateFolder: string): Generator<{ file: ConversationFile; changed: Date }> {
  const folder = conversationsFolder(stateFolder);
  const dated = idsStartingWith(stateFolder, '').flatMap((id) => {
    const found = statSync(`${folder}/${id}${SUFFIX}`, { throwIfNoEntry: false });
    return found?.isFile() ? { id, changedMs: found.mtimeMs } : [];
  });
  for (const { id, changedMs } of dated.sort((a, b) => b.changedMs - a.changedMs))
    yield { file: new ConversationFile(stateFolder, id), changed: new Date(changedMs) };
}

/** Undefined when nothing was said in it. */
function titleOf(file: ConversationFile): string | undefined {
  let title: string | undefined;
  try {
    for (const line of file.lines()) {
      if (line.type !== 'entry') continue;
      if (line.request) return line.request;
      title ??= line.gist[0] ?? '';
    }
    return title;
  } catch (error) {
    return messageOf(error);
  }
}

function textsOf({ message, request }: HistoryEntry): string[] {
  if (message.role === 'user') return request ? [request] : [];
  const args = message.role === 'assistant' ? message.calls.flatMap((call) => Object.values(call.args)) : [];
  return [message.content, ...args.filter((value) => typeof value === 'string')];
}
