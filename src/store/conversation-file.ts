import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../config/paths.js';
import { codeOf, Failure } from '../core/failure.js';
import type { Entry } from '../core/messages.js';
import { appendLine, parseLines } from './json-lines.js';

const VERSION = 1;
const SUFFIX = '.jsonl';

export type ConversationLine =
  | ({ type: 'entry' } & Entry)
  /** What the model is sent from here on, in place of all earlier entries. */
  | { type: 'compaction'; entries: Entry[] }
  | { type: 'tools'; names: string[] }
  | { type: 'pin'; key: string; text: string };

type StoredLine = ConversationLine | { type: 'conversation'; version: number; started: string };

export interface SavedConversation {
  entries: Entry[];
  /** The tools that were added along the way. */
  tools: string[];
  /** The texts that outlast compaction, by key. */
  pins: Record<string, string>;
}

/** One conversation on disk: append-only, and written by one process at a time. */
export class ConversationFile {
  readonly id: string;
  private readonly folder: string;
  private isLocked = false;

  /** With no id it is a new one, whose file appears with its first line. */
  constructor(stateFolder: string, id = randomBytes(4).toString('hex')) {
    this.id = id;
    this.folder = join(stateFolder, 'conversations');
  }

  /** The saved conversation whose id starts so, or with no id the latest. */
  static find(stateFolder: string, id?: string): ConversationFile {
    const saved = idsByAge(join(stateFolder, 'conversations'));
    const [match, another] = id ? saved.filter((candidate) => candidate.startsWith(id)) : saved.slice(0, 1);
    if (match && !another) return new ConversationFile(stateFolder, match);
    if (saved.length === 0)
      throw new Failure('failed', 'No conversation has been saved yet. Start one without that flag.');
    const problem = match ? `Several conversations start with ${id}` : `There is no conversation ${id}`;
    throw new Failure('failed', `${problem}. The latest are ${saved.slice(0, 5).join(', ')}.`);
  }

  read(): SavedConversation {
    const saved: SavedConversation = { entries: [], tools: [], pins: {} };
    for (const line of parseLines(readFileSync(this.path(SUFFIX), 'utf8')) as (StoredLine | null)[]) {
      if (line?.type === 'conversation' && line.version > VERSION) {
        throw new Failure(
          'failed',
          `Conversation ${this.id} was saved by a newer panemate. Update panemate to open it.`,
        );
      }
      if (line?.type === 'entry') saved.entries.push(line);
      if (line?.type === 'compaction') saved.entries = line.entries;
      if (line?.type === 'tools') saved.tools.push(...line.names);
      if (line?.type === 'pin') saved.pins[line.key] = line.text;
    }
    return saved;
  }

  /** False while another live process has it. */
  lock(): boolean {
    if (this.isLocked) return true;
    mkdirSync(this.folder, { recursive: true, mode: PRIVATE_FOLDER });
    const path = this.path('.lock');
    if (existsSync(path) && !isAlive(Number(readFileSync(path, 'utf8')))) rmSync(path, { force: true });
    try {
      writeFileSync(path, String(process.pid), { flag: 'wx', mode: PRIVATE_FILE });
      this.isLocked = true;
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
    return this.isLocked;
  }

  append(line: ConversationLine, redact: (text: string) => string): void {
    if (!this.lock()) throw new Failure('failed', `another panemate is writing conversation ${this.id}`);
    const path = this.path(SUFFIX);
    if (!existsSync(path))
      appendLine(path, { type: 'conversation', version: VERSION, started: new Date().toISOString() }, redact);
    appendLine(path, line, redact);
  }

  close(): void {
    if (this.isLocked) rmSync(this.path('.lock'), { force: true });
    this.isLocked = false;
  }

  private path(suffix: string): string {
    return join(this.folder, this.id + suffix);
  }
}

function idsByAge(folder: string): string[] {
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith(SUFFIX))
    .map((name) => ({ id: name.slice(0, -SUFFIX.length), changed: statSync(join(folder, name)).mtimeMs }))
    .sort((a, b) => b.changed - a.changed)
    .map(({ id }) => id);
}

function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
