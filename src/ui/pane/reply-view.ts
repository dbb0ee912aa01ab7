import type { ReplyPiece } from '../../core/model.js';
import { paragraph } from '../text/columns.js';
import { cutRows } from '../text/event-rows.js';
import { PrintableStream } from '../text/printable-stream.js';
import { duration } from '../text/spinner.js';
import type { Theme } from '../text/theme.js';
import { type Block, MarkdownBlocks } from './markdown-blocks.js';
import { blockRows } from './markdown-view.js';
import type { Transcript } from './transcript.js';

/** How much of unfolded thinking is shown while it streams, in characters. */
const LIVE_THINKING = 1500;

/** The model's words as they stream: what is finished goes to the transcript, and the rest is drawn live. */
export class ReplyView {
  thinkingUnfolded = false;
  private readonly transcript: Transcript;
  private readonly theme: Theme;
  private readonly text = new PrintableStream();
  private blocks = new MarkdownBlocks();
  private thought: { text: string; tail: string; since: number } | undefined;
  private begun = false;

  constructor(transcript: Transcript, theme: Theme) {
    this.transcript = transcript;
    this.theme = theme;
  }

  feed({ type, text }: ReplyPiece, now: number): void {
    if (type === 'thinking') {
      this.thought ??= { text: '', tail: '', since: now };
      this.thought.text += text;
      this.thought.tail = (this.thought.tail + text).slice(-LIVE_THINKING);
    } else {
      this.endThought(now);
      this.begun ||= text.trim() !== '';
      this.settle(this.blocks.feed(this.text.feed(text)));
    }
  }

  end(cut: boolean, now: number): void {
    this.settle([...this.blocks.feed(this.text.finish()), ...this.blocks.finish()]);
    this.endThought(now);
    if (cut && this.begun) this.transcript.add('reply', (width) => cutRows(width, this.theme));
    this.blocks = new MarkdownBlocks();
    this.begun = false;
  }

  liveRows(width: number): string[] {
    const rows = this.blocks.unfinished().flatMap((block) => blockRows(block, width, this.theme));
    if (this.thought && this.thinkingUnfolded) rows.push(...this.thoughtRows(this.thought.tail, width));
    return rows.length > 0 ? [...this.transcript.gapBefore('reply'), ...rows] : [];
  }

  private settle(blocks: Block[]): void {
    for (const block of blocks) this.transcript.add('reply', (width) => blockRows(block, width, this.theme));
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
