import type { CommandRecord, PaneActivity } from '../../core/shell.js';
import { keptPart } from '../../privacy/secrets/cutting.js';
import { digestOf, forgottenLines, keepForgotten } from './forgotten.js';
import type { PromptCycle } from './hooks/prompt-cycle.js';
import type { TypingTarget } from './locate.js';
import { withoutPrivateCommands } from './observe/private-lines.js';
import type { PaneStream } from './stream/pane-stream.js';

/** It is asked as late as can be, since the next prompt may show that a part of the output is private. */
type Pending = () => Promise<CommandRecord | undefined>;

const MAX_UNREAD = 20;
export const ROWS_ABOVE = 10_000;
/** How far up a secret that ends on the screen may begin. */
const SECRET_ROWS = 560;
const MAX_SCREEN_LINES = 60;

/** What a pane has done that has not been handed over yet. */
export class ActivityBuffer {
  private readonly stream: PaneStream;
  private unread: Pending[] = [];
  private last: Promise<Pending | undefined> = Promise.resolve(undefined);
  /** The stream's count of pieces when a running command or the screen was last handed over. */
  private shownAt = -1;

  constructor(stream: PaneStream) {
    this.stream = stream;
  }

  add(record: CommandRecord | Promise<CommandRecord | undefined>, isUnread: boolean, turn?: PromptCycle): void {
    const before = this.last;
    const pending: Pending = async () => {
      const found = await record;
      return found && turn ? turn.reviewed(found) : found;
    };
    this.last = Promise.resolve(record).then((found) => (found ? pending : before));
    if (isUnread) this.unread = [...this.unread, pending].slice(-MAX_UNREAD);
  }

  async lastCommand(): Promise<CommandRecord | undefined> {
    return (await this.last)?.();
  }

  markShown(): void {
    this.shownAt = this.stream.pieces;
  }

  async take(spot: TypingTarget | undefined, turn: PromptCycle | undefined): Promise<PaneActivity[]> {
    const pending = this.unread.map((record) => record());
    this.unread = [];
    const hasNews = spot !== undefined && this.shownAt !== this.stream.pieces;
    this.markShown();
    return this.tell(pending, hasNews ? spot : undefined, turn);
  }

  async glance(spot: TypingTarget | undefined, turn: PromptCycle | undefined): Promise<PaneActivity[]> {
    return this.tell(turn && !turn.isAtPrompt ? [] : [this.lastCommand()], spot, turn);
  }

  /** With a `spot`, what goes on there at present is told too. */
  private async tell(
    pending: ReturnType<Pending>[],
    spot: TypingTarget | undefined,
    turn: PromptCycle | undefined,
  ): Promise<PaneActivity[]> {
    const hasNews = spot !== undefined;
    const running = hasNews && turn?.recording && !turn.end && !turn.isAwaited ? turn : undefined;
    const isTold = spot?.kind === 'hooked' && !running?.isGuessedRunning;
    if (running && isTold) pending.push(running.record());

    const commands = (await Promise.all(pending)).filter((record) => record !== undefined);
    const screen = hasNews && !isTold ? await this.screen(turn?.recording && !turn.end ? turn : undefined) : '';
    if (screen) return [{ commands, screen }];
    return commands.length > 0 ? [{ commands }] : [];
  }

  async forget(turn: PromptCycle | undefined): Promise<void> {
    this.unread = [];
    this.last = Promise.resolve(undefined);
    this.markShown();
    await keepForgotten(this.stream.pane, await this.lines(), turn);
  }

  private async screen(running: PromptCycle | undefined): Promise<string> {
    const [lines, forgotten] = await Promise.all([this.lines(running), forgottenLines(this.stream.pane)]);
    const firstNew = lines.findIndex((line) => !forgotten.has(digestOf(line)));
    return firstNew < 0 ? '' : lines.slice(firstNew).join('\n');
  }

  /** A private command may have scrolled off while its output shows, so the rows above are read too. */
  private async lines(running?: PromptCycle): Promise<string[]> {
    const text = await this.stream.pane.text(ROWS_ABOVE).catch(() => '');
    const rows = withoutPrivateCommands((await running?.ownPart(text)) ?? text).split('\n');
    const above = rows.slice(-SECRET_ROWS, -MAX_SCREEN_LINES).map((row) => `${row}\n`);
    const lines = keptPart(above.join(''), rows.slice(-MAX_SCREEN_LINES).join('\n'), '').split('\n');
    return lines.map((line) => line.trimEnd());
  }
}
