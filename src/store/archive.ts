import { messageOf } from '../core/failure.js';
import { type AuditRecord, appendAudit } from './audit-log.js';
import { loadConsents, saveConsents } from './consents.js';
import { ConversationFile, type ConversationLine, type SavedConversation } from './conversation-file.js';
import { loadReadingSpeeds, saveReadingSpeed } from './reading-speeds.js';

export interface ArchiveOptions {
  stateFolder: string;
  saveConversations: boolean;
  redact(text: string): string;
  notify(message: string): void;
}

/** All that a conversation writes as it goes. A write that fails gives one notice, and the work goes on. */
export class Archive {
  private readonly options: ArchiveOptions;
  private file: ConversationFile;
  private isFailing = false;

  constructor(options: ArchiveOptions) {
    this.options = options;
    this.file = new ConversationFile(options.stateFolder);
  }

  get conversationId(): string {
    return this.file.id;
  }

  /** Goes on with a saved conversation: the one with that id, or the latest. */
  resume(id?: string): SavedConversation {
    const file = ConversationFile.find(this.options.stateFolder, id);
    const saved = file.read();
    this.startNew();
    this.attempt(() => {
      if (file.lock()) {
        this.file = file;
        return;
      }
      this.options.notify(`Conversation ${file.id} is open elsewhere, so this goes on in a copy, ${this.file.id}.`);
      this.save({ type: 'compaction', entries: saved.entries });
      this.save({ type: 'tools', names: saved.tools });
      for (const [key, text] of Object.entries(saved.pins)) this.save({ type: 'pin', key, text });
    });
    return saved;
  }

  startNew(): void {
    this.close();
    this.file = new ConversationFile(this.options.stateFolder);
  }

  save(line: ConversationLine): void {
    if (this.options.saveConversations) this.attempt(() => this.file.append(line, this.options.redact));
  }

  audit(record: AuditRecord): void {
    this.attempt(() => appendAudit(this.options.stateFolder, this.file.id, record, this.options.redact));
  }

  consents(): string[] {
    return loadConsents(this.options.stateFolder);
  }

  setConsent(destination: string, isGiven: boolean): void {
    const others = this.consents().filter((other) => other !== destination);
    this.attempt(() => saveConsents(this.options.stateFolder, isGiven ? [...others, destination] : others));
  }

  readingSpeedOf(model: string): number | undefined {
    return loadReadingSpeeds(this.options.stateFolder)[model];
  }

  saveReadingSpeed(model: string, tokensPerSecond: number): void {
    this.attempt(() => saveReadingSpeed(this.options.stateFolder, model, tokensPerSecond));
  }

  close(): void {
    this.attempt(() => this.file.close());
  }

  private attempt(write: () => void): void {
    try {
      write();
    } catch (error) {
      if (this.isFailing) return;
      this.isFailing = true;
      this.options.notify(
        `The conversation and the audit log cannot be saved (${messageOf(error)}). ` +
          `Make room in ${this.options.stateFolder}, or check its permissions. The work goes on.`,
      );
    }
  }
}
