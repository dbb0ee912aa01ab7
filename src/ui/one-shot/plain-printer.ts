import type { Writable } from 'node:stream';
import { WriteStream } from 'node:tty';
import type { Card } from '../../core/approval.js';
import type { CopilotEvent } from '../../core/events.js';
import type { ToolCall } from '../../core/messages.js';
import { printableJson } from '../../privacy/control-characters.js';
import { type CardLook, cardRows, rehearsalRows } from '../card/card-view.js';
import { sizeOf } from '../screen/live-region.js';
import { cutRows, errorRows, noticeRows, planRows, resultRows, sourceRows, tokenRows } from '../text/event-rows.js';
import { PrintableStream } from '../text/printable-stream.js';
import { countdownRow, isSameWait, phaseLabel, SPINNER_FRAME_MS, spinnerRow, timeLeft } from '../text/spinner.js';

const ERASE_ROW = '\r\x1b[2K';
const UNWRAPPED = Number.POSITIVE_INFINITY;

/** Prints the answer on stdout and everything else on stderr. */
export class PlainPrinter {
  private readonly stdout: Writable;
  private readonly stderr: Writable;
  private readonly look: CardLook;
  /** Where a spinner may be drawn, and rows are fitted. */
  private readonly screen: WriteStream | undefined;
  /** Made with the first text, so that its code loads after the request has left. */
  private reply: PrintableStream | undefined;
  private replyBegun = false;
  private fromCloud = false;
  private midLine = false;
  private since = 0;
  private spinner: { label: string; timer: NodeJS.Timeout } | undefined;

  constructor(stdout: Writable, stderr: Writable, look: CardLook) {
    this.stdout = stdout;
    this.stderr = stderr;
    this.look = look;
    this.screen = stderr instanceof WriteStream && !look.isPlain ? stderr : undefined;
  }

  print(event: CopilotEvent): void {
    const { look } = this;
    switch (event.type) {
      case 'phase':
        this.spin(phaseLabel(event));
        break;
      case 'thinking':
        this.spin('thinking');
        break;
      case 'rehearsing':
        this.spin('rehearsing');
        break;
      case 'text':
        this.reply ??= new PrintableStream();
        this.writeAnswer(this.reply.feed(event.text));
        break;
      case 'reply_end':
        this.endReply(event.cut);
        if (this.fromCloud && event.tokens) this.tell(tokenRows(event.tokens, UNWRAPPED, look.theme));
        this.fromCloud = false;
        break;
      case 'reply_from':
        this.tell(sourceRows(event.source, UNWRAPPED, look.theme));
        this.fromCloud = true;
        break;
      case 'countdown':
        this.countDown(event.message, event.untilMs);
        break;
      case 'plan':
        this.tell(planRows(event.steps, UNWRAPPED, look.theme));
        break;
      case 'tool_result':
        this.tell(resultRows(event, UNWRAPPED, look.theme));
        break;
      case 'notice':
        // A file or a pipe has the reply already, and its reader may never see stderr.
        if (event.disputesReply && !(this.stdout instanceof WriteStream) && this.stdout !== this.stderr)
          this.writeAnswer(`[panemate: ${event.message}]\n`);
        this.tell(noticeRows(event.message, UNWRAPPED, look.theme));
        break;
      case 'error':
        this.tell(errorRows(event.message, UNWRAPPED, look.theme));
        break;
      case 'proposal':
      case 'waiting':
      case 'done':
        this.endReply(false);
    }
  }

  showCall({ name, args }: ToolCall): void {
    this.tell(noticeRows(`Would call ${name} ${printableJson(args)}`, UNWRAPPED, this.look.theme));
  }

  showCard(card: Card): void {
    const width = this.screen ? sizeOf(this.screen).width : UNWRAPPED;
    this.tell([...cardRows(card, width, this.look), ...rehearsalRows(card, width, this.look).rows]);
  }

  /** Leaves the terminal at the start of an empty row. */
  endReply(cut: boolean): void {
    this.stopSpinner();
    this.writeAnswer(this.reply?.finish() ?? '');
    if (this.midLine) this.writeAnswer('\n');
    if (cut && this.replyBegun) this.tell(cutRows(UNWRAPPED, this.look.theme));
    this.replyBegun = false;
  }

  private writeAnswer(text: string): void {
    if (!text) return;
    this.stopSpinner();
    this.stdout.write(text);
    this.replyBegun = true;
    this.midLine = !text.endsWith('\n');
  }

  private tell(rows: string[]): void {
    const { stdout, stderr } = this;
    const sharesRow = stdout === stderr || (stdout instanceof WriteStream && stderr instanceof WriteStream);
    if (this.midLine && sharesRow) this.writeAnswer('\n');
    this.stderr.write(`${this.spinner ? ERASE_ROW : ''}${rows.map((row) => `${row}\n`).join('')}`);
  }

  private countDown(message: string, untilMs: number): void {
    const { theme } = this.look;
    const row = (width: number): string => countdownRow(untilMs - Date.now(), width, theme);
    this.stopSpinner();
    this.tell(noticeRows(message, UNWRAPPED, theme));
    if (this.screen) this.animate('retry', row);
    else this.tell([`   trying again in ${timeLeft(untilMs - Date.now())}`]);
  }

  private spin(label: string): void {
    if (!isSameWait(label, this.spinner?.label)) this.since = performance.now();
    this.animate(label, (width) => spinnerRow(label, performance.now() - this.since, width, this.look.theme));
  }

  private animate(label: string, row: (width: number) => string): void {
    const { screen } = this;
    if (!screen || this.midLine || this.spinner?.label === label) return;
    this.stopSpinner();
    const draw = (): void => {
      screen.write(ERASE_ROW + row(sizeOf(screen).width - 1));
    };
    this.spinner = { label, timer: setInterval(draw, SPINNER_FRAME_MS).unref() };
  }

  private stopSpinner(): void {
    if (!this.spinner) return;
    clearInterval(this.spinner.timer);
    this.spinner = undefined;
    this.stderr.write(ERASE_ROW);
  }
}
