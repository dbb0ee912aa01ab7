import type { HistoryEntry, ToolCall } from '../core/messages.js';
import type { ChatRequest } from '../core/model.js';
import { shortId } from '../core/short-id.js';
import { learnToldSecrets } from '../privacy/secrets/told.js';
import type { SecretVault } from '../privacy/secrets/vault.js';
import type { Archive } from '../store/archive.js';
import type { SavedConversation } from '../store/conversation-format.js';
import { Budget } from './context/budget.js';
import { compact } from './context/compaction.js';
import { Failures } from './context/failures.js';
import { OutputCache } from './context/output-cache.js';
import type { OfferedTools } from './offered-tools.js';
import { Album, type Picture } from './pictures/album.js';
import { SYSTEM_PROMPT } from './wording/system-prompt.js';

/** The key of the pin that holds the model's own notes on its progress. */
export const SCRATCHPAD = 'scratchpad';

/** What the model has been told so far. It only grows at its end, until it is compacted. */
export class Thread {
  readonly budget = new Budget();
  readonly album = new Album();
  readonly failures = new Failures();
  readonly outputCache: OutputCache;
  /** Paths outside the project that the user has shown the model, with all that is below them. */
  readonly shown = new Set<string>();
  readonly offeredTools: OfferedTools;
  private readonly archive: Archive | undefined;
  private readonly vault: SecretVault;
  /** The piped input or the last failure, uncut, for a brief to a stronger model. */
  evidence: { title: string; text: string; failed?: { command: string; output: string } } | undefined;
  /** The user has agreed that the fallback gets this conversation. */
  mayFailOver = false;
  /** The profile's name, as it was last saved. */
  profile: string | undefined;
  private entries: HistoryEntry[] = [];
  private readonly postponed = new Map<string, ToolCall>();
  private pins = new Map<string, string>();
  /** Kept, since the status line asks for the request's size with every token that is drawn. */
  private built: { entries: HistoryEntry[]; count: number; views: object; request: ChatRequest } | undefined;

  constructor(offeredTools: OfferedTools, archive: Archive | undefined, vault: SecretVault) {
    this.vault = vault;
    this.outputCache = new OutputCache(vault);
    this.offeredTools = offeredTools;
    this.archive = archive;
  }

  get history(): readonly HistoryEntry[] {
    return this.entries;
  }

  /** With what compaction has taken, where the conversation is saved. Its secrets are then placeholders. */
  get transcript(): readonly HistoryEntry[] {
    const saved = this.archive?.transcript() ?? [];
    return saved.length >= this.entries.length ? saved : this.entries;
  }

  get request(): ChatRequest {
    const { entries, built, album } = this;
    const tools = this.offeredTools.specs;
    const isCurrent = built?.count === entries.length && built.request.tools.length === tools.length;
    if (isCurrent && built.entries === entries && built.views === album.views) return built.request;
    const request = { system: SYSTEM_PROMPT, tools, messages: album.render(entries.map(({ message }) => message)) };
    this.built = { entries, count: entries.length, views: album.views, request };
    return request;
  }

  add(entry: HistoryEntry): void {
    const { message } = entry;
    const postponed = message.role === 'tool' && this.postponed.get(message.callId);
    if (postponed) {
      this.postponed.delete(message.callId);
      const call = { ...postponed, id: `call_${shortId()}` };
      this.add({ message: { role: 'assistant', content: '', calls: [call] }, gist: [] });
      this.add({ ...entry, message: { ...message, callId: call.id } });
      return;
    }
    this.entries.push(entry);
    if (message.role === 'tool') this.offeredTools.noteUse(message.name);
    if (entry.request) {
      this.vault.beforeNextUse(() => learnFrom(entry, this.vault));
      this.archive?.saveSoon({ type: 'entry', ...entry });
    } else {
      learnFrom(entry, this.vault);
      this.archive?.save({ type: 'entry', ...entry });
    }
  }

  /**
   * Lets others speak before the last reply's calls have their results, which no protocol allows. Each call gets a
   * stand-in now, and is repeated when its own result comes. So nothing that the model has read changes.
   */
  postponeResults(): void {
    const at = this.entries.findLastIndex(({ message }) => message.role !== 'tool');
    const [last, ...results] = this.entries.slice(at).map(({ message }) => message);
    for (const call of last?.role === 'assistant' ? last.calls : []) {
      if (results.some((result) => result.role === 'tool' && result.callId === call.id)) continue;
      this.add({ message: { role: 'tool', callId: call.id, name: call.name, content: '[No result yet.]' }, gist: [] });
      this.postponed.set(call.id, call);
    }
  }

  addPicture(picture: Picture): void {
    const { id, name, path } = picture;
    const known = this.album.pictures.get(id);
    if (known?.name !== name || known.path !== path) this.archive?.saveSoon({ type: 'picture', id, name, path });
    this.album.pictures.set(id, picture);
  }

  addTools(names: string[]): void {
    const before = this.offeredTools.specs.length;
    this.offeredTools.add(names);
    if (this.offeredTools.specs.length > before) this.archive?.saveSoon({ type: 'tools', names });
  }

  replaceTools(exactly: readonly string[] | undefined): void {
    this.offeredTools.startWith(exactly);
    this.built = undefined;
    this.budget.forgetCount();
  }

  /** Has compaction keep a text that the model has been told, in place of the last one under that key. */
  pin(key: string, text: string): void {
    this.vault.beforeNextUse(() => this.vault.learn(text));
    this.pins.set(key, text);
    this.archive?.saveSoon({ type: 'pin', key, text });
  }

  pinned(key: string): string | undefined {
    return this.pins.get(key);
  }

  hasPinned(key: string, text: string): boolean {
    return this.pins.get(key) === text;
  }

  noteFailure(command: string, ending: string, output: string): void {
    const text = `$ ${command}\n${output.trimEnd()}\n[${ending}]`;
    this.evidence = { title: 'The last command that failed', text, failed: { command, output } };
  }

  /** Leaves only requests and answers, here and in the saved conversation. Rules and notes are told again. */
  async forget(): Promise<void> {
    const { forgetterOf } = await import('./context/forgetting.js');
    const forgetIn = forgetterOf([...this.entries, ...(this.archive?.transcript() ?? [])]);
    this.evidence = undefined;
    this.failures.clear();
    this.outputCache.clear();
    this.shown.clear();
    this.pins.clear();
    this.album.pictures.clear();
    this.album.views = new Map();
    this.entries = this.entries.map(forgetIn);
    this.budget.forgetCount();
    await this.archive?.rewrite(forgetIn);
  }

  restore({ entries, tools, pins, profile, pictures = [] }: SavedConversation): void {
    for (const picture of pictures) this.album.pictures.set(picture.id, picture);
    this.profile = profile;
    this.pins = new Map(Object.entries(pins));
    this.entries = entries;
    this.offeredTools.add(tools);
  }

  /** Keeps the latest steps whole, or with `lastStepOnly` just the one. Tells whether it became shorter. */
  compact({ lastStepOnly = false } = {}): boolean {
    const { toolBytes } = this.budget;
    const hasShed = this.offeredTools.shed(toolBytes, 2 * toolBytes);
    if (hasShed) this.budget.forgetCount();
    const pinned = [...this.pins].flatMap(([key, text]) => (key === SCRATCHPAD ? [] : text));
    const room = this.budget.roomForMessages(this.request);
    const compacted = compact(this.entries, room, lastStepOnly, pinned, this.pinned(SCRATCHPAD));
    const sizeOf = (entries: HistoryEntry[]): number => JSON.stringify(entries.map(({ message }) => message)).length;
    if (sizeOf(compacted) >= sizeOf(this.entries)) return hasShed;
    this.entries = compacted;
    this.budget.forgetCount();
    this.archive?.save({ type: 'compaction', entries: compacted });
    return true;
  }
}

/** Secrets are learnt while the text is whole. Once it is cut, or a value is parted from its name, they may be missed. */
function learnFrom({ message, request }: HistoryEntry, vault: SecretVault): void {
  vault.learn(message.content);
  if (request) learnToldSecrets(request, vault);
  for (const { args } of (message.role === 'assistant' && message.calls) || []) vault.learn(JSON.stringify(args));
}
