import { existsSync } from 'node:fs';
import { messageOf } from '../core/failure.js';
import type { HistoryEntry } from '../core/messages.js';
import { finishBeforeExit } from '../system/unfinished.js';
import { type AuditRecord, appendAudit, auditEntry } from './audit-log.js';
import { findChat } from './chats.js';
import { changeConsents, loadConsents, withChanges } from './consents.js';
import { ConversationFile } from './conversation-file.js';
import { type ConversationLine, replay, type SavedConversation, transcriptOf } from './conversation-format.js';
import { loadReadingSpeeds, saveReadingSpeed } from './reading-speeds.js';

/** Long enough for a request to be on its way. */
const SOON_MS = 50;

export interface ArchiveOptions {
  stateFolder: string;
  saveConversations: boolean;
  redact(text: string): string;
  notify(message: string): void;
}

/** All that a conversation writes as it goes. A write that fails gives one notice, and the work goes on. */
export class Archive {
  /** Settles once the last record is in the audit log, or the user has been told why not. */
  audited: Promise<void> = Promise.resolve();
  private readonly options: ArchiveOptions;
  private file: ConversationFile;
  /** Lines that were put off, or that a full disk turned away. They go first, so that the file has no gap. */
  private unsaved: ConversationLine[] = [];
  /** The same for the audit log, which may also be held by another panemate. */
  private readonly unaudited: AuditRecord[] = [];
  /** These hold from the moment that they are given, saved or not. */
  private readonly unsavedConsents = new Map<string, boolean>();
  private isFailing = false;
  private soon: NodeJS.Timeout | undefined;

  constructor(options: ArchiveOptions) {
    this.options = options;
    this.file = new ConversationFile(options.stateFolder);
  }

  get isSaving(): boolean {
    return this.options.saveConversations;
  }

  get conversationId(): string {
    return this.file.id;
  }

  /** Goes on with a saved conversation: the one with that id, or the latest. */
  resume(id?: string): SavedConversation {
    const { stateFolder, saveConversations, notify } = this.options;
    this.catchUp();
    const found = findChat(stateFolder, id);
    if (found.id === this.file.id) return replay([...found.lines(), ...this.unsaved]);
    // The lock comes before the reading, so that no other writer's last line is missed.
    const isOpenElsewhere = saveConversations && this.attempt(() => found.lock()) === false;
    let lines: ConversationLine[];
    try {
      lines = [...found.lines()];
    } catch (error) {
      found.close();
      throw error;
    }
    this.startNew();
    if (isOpenElsewhere) {
      notify(`Conversation ${found.id} is open elsewhere, so this goes on in a copy, ${this.file.id}.`);
      this.unsaved = [...lines];
      this.flush();
    } else this.file = found;
    return replay(lines);
  }

  /** All that was said in the current conversation, as far as it is saved. */
  transcript(): HistoryEntry[] {
    this.catchUp();
    return transcriptOf([...(existsSync(this.file.path) ? this.file.lines() : []), ...this.unsaved]);
  }

  startNew(): void {
    this.close();
    this.unsaved = [];
    this.file = new ConversationFile(this.options.stateFolder);
  }

  save(line: ConversationLine): void {
    if (!this.options.saveConversations) return;
    this.unsaved.push(line);
    this.flush();
  }

  /** For what a request brings. The model gets it first, since a process's first redaction and write are slow. */
  saveSoon(line: ConversationLine): void {
    if (!this.options.saveConversations) return;
    this.unsaved.push(line);
    this.soon ??= setTimeout(() => this.flush(), SOON_MS);
  }

  /** Saves now what `saveSoon` has put off. */
  catchUp(): void {
    if (this.soon) this.flush();
  }

  /** Changes every entry of the current conversation, and drops its pins and pictures. Rejects when the file stays as it was. */
  async rewrite(change: (entry: HistoryEntry) => HistoryEntry): Promise<void> {
    const changed = (line: ConversationLine): ConversationLine[] => {
      if (line.type === 'entry') return [{ type: 'entry', ...change(line) }];
      if (line.type === 'compaction') return [{ type: 'compaction', entries: line.entries.map(change) }];
      return line.type === 'pin' || line.type === 'picture' ? [] : [line];
    };
    this.unsaved = this.unsaved.flatMap(changed);
    await this.file.rewrite(changed);
  }

  audit(record: AuditRecord): void {
    this.catchUp();
    this.unaudited.push(auditEntry(this.file.id, record));
    this.audited = appendAudit(this.options.stateFolder, this.unaudited, this.options.redact).catch((error: unknown) =>
      this.tellOnce(error),
    );
    finishBeforeExit(this.audited);
  }

  consents(): string[] {
    return withChanges(loadConsents(this.options.stateFolder), this.unsavedConsents);
  }

  setConsent(destination: string, isGiven: boolean): void {
    this.unsavedConsents.set(destination, isGiven);
    const tell = (error: unknown): void =>
      this.options.notify(
        `Your choice about ${destination} holds only until you quit: it cannot be saved (${messageOf(error)}).`,
      );
    finishBeforeExit(this.saveConsents().catch(tell));
  }

  readingSpeedOf(model: string): number | undefined {
    return loadReadingSpeeds(this.options.stateFolder)[model];
  }

  saveReadingSpeed(model: string, tokensPerSecond: number): void {
    this.inBackground(saveReadingSpeed(this.options.stateFolder, model, tokensPerSecond));
  }

  close(): void {
    this.flush();
    this.attempt(() => this.file.close());
  }

  private flush(): void {
    clearTimeout(this.soon);
    this.soon = undefined;
    this.attempt(() => {
      for (let line = this.unsaved[0]; line; line = this.unsaved[0]) {
        this.file.append(line, this.options.redact);
        this.unsaved.shift();
      }
    });
  }

  private async saveConsents(): Promise<void> {
    let saved = new Map<string, boolean>();
    await changeConsents(this.options.stateFolder, () => {
      saved = new Map(this.unsavedConsents);
      return saved;
    });
    for (const [destination, isGiven] of saved) {
      if (this.unsavedConsents.get(destination) === isGiven) this.unsavedConsents.delete(destination);
    }
  }

  private attempt<T>(write: () => T): T | undefined {
    try {
      return write();
    } catch (error) {
      this.tellOnce(error);
      return undefined;
    }
  }

  private inBackground(write: Promise<void>): void {
    finishBeforeExit(write.catch((error: unknown) => this.tellOnce(error)));
  }

  private tellOnce(error: unknown): void {
    if (this.isFailing) return;
    this.isFailing = true;
    this.options.notify(
      `The conversation and the audit log cannot be saved (${messageOf(error)}). ` +
        `Make room in ${this.options.stateFolder}, or check its permissions. The work goes on.`,
    );
  }
}
