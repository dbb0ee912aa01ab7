import type { CommandRecord } from '../../../core/shell.js';
import { renderText } from '../../output/render.js';
import { withoutInnerPrivate } from '../observe/inner-shell.js';
import { WITHHELD, withoutPrivateCommands, withoutTypedAhead } from '../observe/private-lines.js';
import { processTree } from '../observe/processes.js';
import type { Mark } from '../stream/marks.js';
import { OutputRecording } from '../stream/recording.js';
import { toRecord } from './backlog.js';
import { isIgnored } from './history-ignore.js';
import { findOutputSoFar } from './old-output.js';
import { mayHoldPrivateJob } from './private-jobs.js';
import { type CommandNote, commandNote, type PromptNote, pidOf, promptNote } from './records.js';
import { isOwnCommand, typedAfterPrompt } from './typed-line.js';

const MAX_DRAWN_BYTES = 32 * 1024;
const PASTE_MODE_ON = '\x1b[?2004h';

/** One prompt of a hooked shell, and the command that was entered at it. */
export class PromptCycle {
  readonly shellId: string;
  readonly pid: number;
  readonly number: number;
  readonly prompt: PromptNote;
  /** Present once a command has started. */
  recording: OutputRecording | undefined;
  start: CommandNote | undefined;
  end: CommandNote | undefined;
  /** The command, if panemate entered it. */
  approved: string | undefined;
  /** The pane's next turn, once there is one. */
  next: PromptCycle | undefined;
  /** Whether `run` is waiting to report the end itself. */
  isAwaited = false;
  /** The scrollback, if the turn began before panemate looked. */
  private earlier: string | undefined;
  hasGap = false;
  /** The widget gave no answer at this prompt. */
  isDeaf = false;
  /** The command was an `exec`, perhaps of the same shell with no hooks. */
  isReplaced = false;
  /** A shell that was already there when this one first spoke has an earlier time. */
  readonly shellSeenAt: number;
  private readonly columns: number;
  /** The prompt and the typing, one character a byte. */
  private drawn = '';
  private startedAt = 0;
  private hadEditor = false;
  /** The command has had a line editor of its own, as a shell has. */
  private ranEditor = false;

  constructor(mark: Mark, columns: number, shellSeenAt = performance.now()) {
    this.shellSeenAt = shellSeenAt;
    this.shellId = mark.id;
    this.pid = pidOf(mark.id);
    this.number = mark.turn;
    this.prompt = promptNote(mark);
    this.columns = columns;
  }

  get isAtPrompt(): boolean {
    return !this.recording && !this.end;
  }

  /** Line editors turn bracketed paste on once they have the terminal. */
  get showsEditor(): boolean {
    return this.hadEditor || this.drawn.includes(PASTE_MODE_ON);
  }

  get isOnOneRow(): boolean {
    return !this.drawn.includes('\n');
  }

  get drawnText(): string {
    return Buffer.from(this.drawn, 'latin1').toString();
  }

  /** Joins a turn that was under way before panemate looked. */
  joinLate(scrollback: string, isRunning: boolean): void {
    if (!isRunning) {
      this.earlier = undefined;
      this.recording = undefined;
      // For bash, it was the editor's terminal modes that showed that nothing runs.
      this.hadEditor = this.prompt.program === 'bash';
      this.drawn = Buffer.from(scrollback.slice(scrollback.lastIndexOf('\n') + 1)).toString('latin1');
      return;
    }
    this.earlier = scrollback;
    this.recording ??= new OutputRecording(this.columns);
  }

  /** bash writes no record when a command starts, so that it has was only a guess. */
  get isGuessedRunning(): boolean {
    return Boolean(this.recording) && !this.start && !this.end;
  }

  write(chunk: Buffer): void {
    if (this.end) return;
    this.ranEditor ||= Boolean(this.recording) && chunk.includes(PASTE_MODE_ON);
    if (this.recording) this.recording.write(chunk);
    else if (this.drawn.length < MAX_DRAWN_BYTES) this.drawn += chunk.toString('latin1', 0, MAX_DRAWN_BYTES);
  }

  begin(mark: Mark): void {
    // bash starts each line of a paste by itself, and names only the last.
    if (this.start && (this.approved !== undefined || this.prompt.program !== 'bash')) return;
    if (this.start) this.drawn = '';
    this.earlier = undefined;
    this.start = commandNote(mark);
    this.recording = new OutputRecording(this.columns);
    this.startedAt = performance.now();
  }

  finish(mark: Mark): void {
    this.end = commandNote(mark);
    if (this.start && this.earlier === undefined) this.end.durationMs = Math.round(performance.now() - this.startedAt);
  }

  forget(): void {
    this.earlier = undefined;
    this.hasGap ||= Boolean(this.recording);
    this.recording?.clear();
  }

  /** Undefined for a private command, for one of panemate's own, and before any has started. */
  async record(): Promise<CommandRecord | undefined> {
    const note = this.end ?? this.start;
    const text = note && (await this.commandText(note));
    if (!note || !text) return undefined;
    const before = this.earlier === undefined ? undefined : findOutputSoFar(this.earlier.split('\n'), text);
    const seen = (before?.output ?? '') + ((await this.recording?.text()) ?? '');
    if (await this.mayHoldPrivateJob(seen)) return toRecord({ ...note, text }, WITHHELD, 'missing');
    const output = withoutInnerPrivate(text, seen, this.ranEditor);
    const isWhole = !this.hasGap && (this.earlier === undefined || before !== undefined);
    return toRecord({ ...note, text }, output, isWhole ? 'whole' : output ? 'partial' : 'missing');
  }

  /** This turn's record, less the echo of a private line that has since shown at the next prompt. */
  async reviewed(record: CommandRecord): Promise<CommandRecord> {
    const { next } = this;
    const listing = (next?.end ?? next?.start)?.listing ?? 'sure';
    if (!next || listing === 'sure') return record;
    const rows = (await renderText(next.drawnText, this.columns)).split('\n');
    return { ...record, output: rows.reduce(withoutTypedAhead, record.output) };
  }

  /** The part of a screen that the running command may show. What stands above it is told by its own records. */
  async ownPart(screen: string): Promise<string> {
    const text = this.start && (await this.commandText(this.start));
    if (this.start && text === undefined) return '';
    const lines = screen.split('\n');
    const shown = text ? findOutputSoFar(lines, text) : undefined;
    const own = shown ? lines.slice(-shown.output.split('\n').length).join('\n') : screen;
    return (await this.mayHoldPrivateJob(own)) ? WITHHELD : own;
  }

  async mayHoldPrivateJob(output: string): Promise<boolean> {
    const before = this.prompt.privateJobs;
    const pids = this.end ? [] : (before.match(/\d+/g) ?? []);
    const trees = await Promise.all(pids.map((pid) => processTree(Number(pid))));
    const now = trees.every(([leader]) => leader?.isStopped) ? before : '';
    return mayHoldPrivateJob(output, before, this.end?.privateJobs ?? now);
  }

  private async commandText(note: CommandNote): Promise<string | undefined> {
    if (this.approved !== undefined) return this.approved;
    if (note.listing === 'private') return undefined;
    if (note.listing === 'sure') return isOwnCommand(note.text, note.ownNames) ? undefined : note.text;
    // Only what bash drew tells a repeat from a private command, or names one that is still running.
    const typed = typedAfterPrompt(await this.typedLine(note.text), this.prompt.promptTail);
    if (typed === undefined || isOwnCommand(typed) || isIgnored(typed, this.prompt.histIgnore)) return undefined;
    if (typed.replace(/\s/g, '') === note.text.replace(/\s/g, '')) return note.text;
    // A job in the background prints among the typing too.
    return this.prompt.privateJobs.includes('r') ? undefined : typed;
  }

  private async typedLine(likelyText: string): Promise<string> {
    if (this.earlier === undefined) {
      return this.drawn.length < MAX_DRAWN_BYTES ? renderText(this.drawnText, this.columns) : '';
    }
    const shown = this.end && findOutputSoFar(this.earlier.split('\n'), likelyText);
    const isLatest = shown && withoutPrivateCommands(shown.output) === shown.output;
    return isLatest ? shown.prompt + likelyText : '';
  }
}
