import { existsSync } from 'node:fs';
import { messageOf } from '../core/failure.js';
import type { Entry } from '../core/messages.js';
import { type AuditRecord, appendAudit } from './audit-log.js';
import { findChat } from './chats.js';
import { loadConsents, saveConsents } from './consents.js';
import { ConversationFile } from './conversation-file.js';
import { type ConversationLine, replay, type SavedConversation, transcriptOf } from './conversation-format.js';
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
  /** Lines that a full disk turned away. They go first when there is room, so that the file has no gap. */
  private unsaved: ConversationLine[] = [];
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
    const { stateFolder, saveConversations, notify } = this.options;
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
  transcript(): Entry[] {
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
    this.flush();
    this.attempt(() => this.file.close());
  }

  private flush(): void {
    this.attempt(() => {
      for (let line = this.unsaved[0]; line; line = this.unsaved[0]) {
        this.file.append(line, this.options.redact);
        this.unsaved.shift();
      }
    });
  }

  private attempt<T>(write: () => T): T | undefined {
    try {
      return write();
    } catch (error) {
      if (this.isFailing) return undefined;
      this.isFailing = true;
      this.options.notify(
        `The conversation and the audit log cannot be saved (${messageOf(error)}). ` +
          `Make room in ${this.options.stateFolder}, or check its permissions. The work goes on.`,
      );
      return undefined;
    }
  }
}
