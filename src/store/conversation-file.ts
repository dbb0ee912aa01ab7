import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, messageOf } from '../core/failure.js';
import { shortId } from '../core/short-id.js';
import { parseJson } from '../stream/json-value.js';
import { tryLock } from '../system/lock.js';
import { writeWhole } from '../system/write-file.js';
import { type ConversationLine, isConversationLine, isNewerHeader, VERSION } from './conversation-format.js';
import { appendLine, linesOf } from './json-lines.js';

export const SUFFIX = '.jsonl';

export const conversationsFolder = (stateFolder: string): string => join(stateFolder, 'conversations');

/** One conversation on disk: appended to, and written by one process at a time. */
export class ConversationFile {
  readonly id: string;
  readonly path: string;
  private readonly stateFolder: string;
  private release: (() => void) | undefined;

  /** With no id it is a new one, whose file appears with its first line. */
  constructor(stateFolder: string, id = unusedId(stateFolder)) {
    this.id = id;
    this.stateFolder = stateFolder;
    this.path = join(conversationsFolder(stateFolder), id + SUFFIX);
  }

  /** The sound lines. One that is torn or damaged is passed over. */
  *lines(): Generator<ConversationLine> {
    try {
      for (const text of linesOf(this.path)) {
        const line = parseJson(text);
        if (isNewerHeader(line))
          throw new Failure(
            'failed',
            `Conversation ${this.id} was saved by a newer panemate. Update panemate to open it.`,
          );
        if (isConversationLine(line)) yield line;
      }
    } catch (error) {
      if (error instanceof Failure) throw error;
      throw new Failure('failed', `Conversation ${this.id} cannot be read (${messageOf(error)}). Check ${this.path}.`);
    }
  }

  /** False while another live process has it. */
  lock(): boolean {
    this.release ??= tryLock(this.stateFolder, this.id + SUFFIX);
    return this.release !== undefined;
  }

  append(line: ConversationLine, redact: (text: string) => string): void {
    if (!this.lock()) throw new Failure('failed', `another panemate is writing conversation ${this.id}`);
    if (!statSync(this.path, { throwIfNoEntry: false })?.size)
      appendLine(this.path, { type: 'conversation', version: VERSION, started: new Date().toISOString() }, redact);
    appendLine(this.path, line, redact);
  }

  /** A torn or damaged line goes, since it may hold what is to be taken out. */
  async rewrite(change: (line: ConversationLine) => ConversationLine[]): Promise<void> {
    if (!existsSync(this.path)) return;
    if (!this.lock()) throw new Failure('failed', `another panemate is writing conversation ${this.id}`);
    const [first = ''] = linesOf(this.path);
    const header = first.startsWith('{"type":"conversation"') ? [first] : [];
    const lines = [...this.lines()].flatMap(change).map((line) => JSON.stringify(line));
    await writeWhole(this.path, `${[...header, ...lines].join('\n')}\n`, { isPrivate: true });
  }

  close(): void {
    this.release?.();
    this.release = undefined;
  }
}

function unusedId(stateFolder: string): string {
  const id = shortId();
  return existsSync(join(conversationsFolder(stateFolder), id + SUFFIX)) ? unusedId(stateFolder) : id;
}
