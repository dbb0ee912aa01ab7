import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { PRIVATE_FILE } from '../../../config/paths.js';
import { codeOf } from '../../../core/failure.js';
import { shortId } from '../../../core/short-id.js';
import { hasLeftForeground } from '../observe/processes.js';
import { readModes } from '../observe/tty.js';
import { decodeField } from '../stream/marks.js';
import type { PaneStream } from '../stream/pane-stream.js';
import type { PromptCycle } from './prompt-cycle.js';
import { restoreFolder } from './records.js';
import type { Tracker } from './tracker.js';

export interface WidgetRequest {
  action: 'run' | 'insert' | 'facts' | 'restore';
  text?: string;
  signal?: AbortSignal;
  /** Called at the moment that the shell agrees, before any later mark is read. */
  onDone?(): void;
}

export interface WidgetAnswer {
  /** `stale`: the shell is past that prompt. `silent`: the request was withdrawn, and can never be acted on. */
  word: 'done' | 'stale' | 'continuation' | 'syntax' | 'silent';
  detail: string;
}

/** Ctrl-X Ctrl-], which does nothing in a line editor that has no hooks. */
const CHORD = '\x18\x1d';
const PATIENCE_MS = 4000;
/** For a shell that has taken the request up and so will answer. */
const CLAIMED_PATIENCE_MS = 30_000;

/** Talks to the widget in a hooked shell's line editor, one request at a time. */
export class Widget {
  private readonly stream: PaneStream;
  private readonly tracker: Tracker;
  private queue: Promise<unknown> = Promise.resolve();
  /** A withdrawn request whose chord the editor has yet to read. */
  private unread: { turn: PromptCycle; nonce: string } | undefined;

  constructor(stream: PaneStream, tracker: Tracker) {
    this.stream = stream;
    this.tracker = tracker;
    stream.listen({
      mark: ({ kind, fields: [answered] }): void => {
        if (kind === 'answer' && answered === this.unread?.nonce) this.unread = undefined;
      },
    });
  }

  ask(turn: PromptCycle, request: WidgetRequest): Promise<WidgetAnswer> {
    const answer = this.queue.then(() => this.exchange(turn, request));
    this.queue = answer.catch(() => {});
    return answer;
  }

  /** Resolves when no request is under way. */
  async idle(): Promise<void> {
    await this.queue;
  }

  private async exchange(
    turn: PromptCycle,
    { action, text = '', signal, onDone }: WidgetRequest,
  ): Promise<WidgetAnswer> {
    const { stream } = this;
    const isPast = (): boolean => this.tracker.turn !== turn || !turn.isAtPrompt;
    const isListening = await this.editorListens(turn, isPast, signal);
    // bash writes no record when a command starts, and its mark may not be here yet.
    if (turn.prompt.program === 'bash' && hasLeftForeground(turn.pid)) await stream.until(isPast, PATIENCE_MS, signal);
    if (isPast()) return { word: 'stale', detail: '' };
    if (!isListening || signal?.aborted) return { word: 'silent', detail: '' };

    const nonce = shortId() + shortId();
    const base = `${turn.prompt.folder}/${turn.pid}`;
    const leftOnRow = turn.isOnOneRow && turn.prompt.stash !== 'returning' ? this.tracker.leftOnRow : '';
    let answer: WidgetAnswer | undefined;
    const stopListening = stream.listen({
      mark({ kind, fields: [answered, word, detail] }): void {
        if (kind !== 'answer' || answered !== nonce) return;
        answer = { word: word as WidgetAnswer['word'], detail: decodeField(detail) };
        if (word === 'done') onDone?.();
      },
    });
    let buffer: string | undefined;
    let isWithdrawn = false;
    try {
      const fields = [nonce, action, `${turn.shellId} ${turn.number}`, text, leftOnRow];
      buffer = await this.post(turn, base, `${fields.join('\0')}\0`);
      await stream.pane.type(CHORD);
      await stream.until(() => answer || isPast(), PATIENCE_MS, signal);
      isWithdrawn = !answer && claim(base);
      if (!isWithdrawn) await stream.until(() => answer, CLAIMED_PATIENCE_MS);
    } catch {
      // The request could not be stored, or the pane has gone.
    } finally {
      stopListening();
      // The claim stays, so a chord that is read late finds nothing to do.
      rmSync(`${base}.request`, { force: true });
      if (isWithdrawn && !isPast()) this.awaitChord(turn, base, nonce);
      if (buffer) await stream.pane.attempt(['delete-buffer', '-b', buffer]);
    }
    turn.isDeaf = !answer && !isPast() && !signal?.aborted;
    return answer ?? { word: isPast() ? 'stale' : 'silent', detail: '' };
  }

  /** The prompt's mark comes before the editor takes the terminal, which until then would echo the chord. */
  private async editorListens(turn: PromptCycle, isPast: () => boolean, signal?: AbortSignal): Promise<boolean> {
    const { stream } = this;
    if (!(await stream.until(() => this.unread?.turn !== turn || isPast(), PATIENCE_MS, signal))) {
      turn.isDeaf = !signal?.aborted;
      return false;
    }
    while (!turn.showsEditor && !isPast()) {
      const { pieces } = stream;
      if ((await readModes(stream.pane.tty))?.isCanonical === false) return true;
      if (!(await stream.until(() => stream.pieces > pieces, PATIENCE_MS, signal))) {
        turn.isDeaf = !signal?.aborted;
        return false;
      }
    }
    return true;
  }

  /**
   * All chords are alike, so one that is read late would take the next request, and leave that one's chord to the
   * command. It is given a request that does nothing, and no other is made at this prompt until that is answered.
   */
  private awaitChord(turn: PromptCycle, base: string, nonce: string): void {
    this.unread = { turn, nonce };
    try {
      writeFileSync(`${base}.request`, `${nonce}\0facts\0\0\0\0`, { mode: PRIVATE_FILE });
      rmSync(`${base}.claim`, { force: true });
    } catch {
      // With no answer, this prompt counts as having no hooks.
    }
  }

  /** On a full disk the file is left empty and tmux holds the request, in the buffer whose name is returned. */
  private async post(turn: PromptCycle, base: string, request: string): Promise<string | undefined> {
    if (!restoreFolder(turn.prompt.folder)) throw new Error('The shell has no folder for requests.');
    claim(base);
    const draft = `${base}.draft`;
    let buffer: string | undefined;
    try {
      writeFileSync(draft, request, { mode: PRIVATE_FILE });
    } catch {
      buffer = `panemate-${turn.pid}`;
      writeFileSync(draft, '', { mode: PRIVATE_FILE });
      await this.stream.pane.tmux.run(['load-buffer', '-b', buffer, '-'], request);
    }
    renameSync(draft, `${base}.request`);
    rmSync(`${base}.claim`, { force: true });
    return buffer;
  }
}

/** Whoever creates this file owns the request: the widget to act on it, or the driver to withdraw it. */
function claim(base: string): boolean {
  try {
    writeFileSync(`${base}.claim`, '', { flag: 'wx', mode: PRIVATE_FILE });
    return true;
  } catch (error) {
    return codeOf(error) !== 'EEXIST';
  }
}
