import type { CopilotEvent } from '../../core/events.js';
import type { ReplyPiece } from '../../core/model.js';
import { paragraph } from '../../text/columns.js';
import { cutRows, sourceRows, tokenRows } from '../text/event-rows.js';
import { PrintableStream } from '../text/printable-stream.js';
import { duration } from '../text/spinner.js';
import type { Theme } from '../text/theme.js';
import { type Block, MarkdownBlocks } from './markdown-blocks.js';
import { blockRows } from './markdown-view.js';
import type { Transcript, TranscriptBlock } from './transcript.js';

const FOLLOW_UP = ' · /escalate follows up';

/** How much of unfolded thinking is shown while it streams, in characters. */
const LIVE_THINKING = 1500;

type ReplyEnding = Omit<Extract<CopilotEvent, { type: 'reply_end' }>, 'type'>;

/** The model's words as they stream: what is finished goes to the transcript, and the rest is drawn live. */
export class ReplyView {
  thinkingUnfolded = false;
  /** The text of the last reply that had any, safe to paste. */
  lastAnswer = '';
  private readonly transcript: Transcript;
  private readonly theme: Theme;
  private readonly text = new PrintableStream();
  private blocks = new MarkdownBlocks();
  private thought: { text: string; tail: string; since: number } | undefined;
  private written = '';
  private fromCloud = false;

  constructor(transcript: Transcript, theme: Theme) {
    this.transcript = transcript;
    this.theme = theme;
  }

  /** The renderer is slow to load and to compile its patterns, so that is done while the model reads. */
  prepare(): void {
    blockRows({ kind: 'prose', text: 'A `first` *word*.' }, 80, this.theme);
  }

  beginFromCloud(source: string, now: number): void {
    this.end({ cut: false }, now);
    this.transcript.begin('reply', (width) => sourceRows(source, width, this.theme));
    this.fromCloud = true;
  }

  feed({ type, text }: ReplyPiece, now: number): void {
    if (type === 'thinking') {
      this.thought ??= { text: '', tail: '', since: now };
      this.thought.text += text;
      this.thought.tail = (this.thought.tail + text).slice(-LIVE_THINKING);
    } else {
      this.endThought(now);
      this.write(this.text.feed(text));
    }
  }

  end({ cut, tokens }: ReplyEnding, now: number): void {
    const { theme, transcript } = this;
    this.write(this.text.finish());
    this.settle(this.blocks.finish());
    this.endThought(now);
    const answer = this.written.trim();
    if (cut && answer) transcript.add('reply', (width) => cutRows(width, theme));
    if (this.fromCloud && tokens) transcript.add('reply', (width) => tokenRows(tokens, width, theme, FOLLOW_UP));
    if (this.fromCloud) transcript.endGroup();
    this.lastAnswer = answer || this.lastAnswer;
    this.blocks = new MarkdownBlocks();
    this.written = '';
    this.fromCloud = false;
  }

  liveRows(width: number): string[] {
    const rows = this.blocks.unfinished().flatMap((block) => this.entryOf(block)(width));
    if (this.thought && this.thinkingUnfolded) rows.push(...this.thoughtRows(this.thought.tail, width));
    return rows.length > 0 ? [...this.transcript.gapBefore('reply'), ...rows] : [];
  }

  private write(text: string): void {
    this.written += text;
    this.settle(this.blocks.feed(text));
  }

  private settle(blocks: Block[]): void {
    for (const block of blocks) this.transcript.add('reply', this.entryOf(block));
  }

  /** A bar runs down a cloud model's reply, so that any part of it shows whose it is. */
  private entryOf(block: Block): TranscriptBlock {
    const { theme } = this;
    if (!this.fromCloud) return (width) => blockRows(block, width, theme);
    return (width) => blockRows(block, width - 2, theme).map((row) => theme.magenta(' ┃') + row);
  }

  private endThought(now: number): void {
    const { thought, theme } = this;
    this.thought = undefined;
    if (!thought?.text.trim()) return;
    const title = `thought for ${duration(Math.max(1000, now - thought.since))}`;
    this.transcript.add('reply', (width) =>
      this.thinkingUnfolded
        ? [...paragraph(title, width, theme.dim(' ▾ '), theme.dim), ...this.thoughtRows(thought.text, width)]
        : paragraph(`${title} · ctrl-t unfolds`, width, theme.dim(' ▸ '), theme.dim),
    );
  }

  private thoughtRows(text: string, width: number): string[] {
    return paragraph(text.trim(), width, '   ', this.theme.dim.italic);
  }
}
