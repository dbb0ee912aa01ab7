import { setTimeout as pause } from 'node:timers/promises';
import type { CommandRecord } from '../../../core/shell.js';
import { type Process, processTree } from '../observe/processes.js';
import { readModes } from '../observe/tty.js';
import type { Pane } from '../pane.js';
import type { Mark } from '../stream/marks.js';
import type { PaneStream } from '../stream/pane-stream.js';
import { backlogOf, SCROLLBACK_ROWS } from './backlog.js';
import { PromptCycle } from './prompt-cycle.js';
import { commandNote, findRecords, isLocalShell, pidOf, promptNote, readRecords, sweepRecords } from './records.js';

const MAX_BACKLOG = 5;
const REDRAW_PAUSES_MS = [20, 60, 200];
const MAX_SHELLS = 32;
const MARK_PATIENCE_MS = 2000;
/** For a prompt that is on its way. */
export const PROMPT_PATIENCE_MS = 3000;

export interface TrackerListener {
  prompt(turn: PromptCycle): void;
  end(turn: PromptCycle): void;
}

/** Follows the hooked shells of a pane by their marks. A shell that is started from another takes over until it ends. */
export class Tracker {
  /** The latest turn of the shell that spoke last. */
  turn: PromptCycle | undefined;
  /** Output with no last newline, on the row where the prompt then began. */
  leftOnRow = '';
  private readonly stream: PaneStream;
  private readonly listener: TrackerListener;
  private readonly latest = new Map<string, PromptCycle>();

  constructor(stream: PaneStream, listener: TrackerListener) {
    this.stream = stream;
    this.listener = listener;
    stream.listen({
      bytes: (chunk) => this.turn?.write(chunk),
      mark: (mark) => this.take(mark),
      gap: () => this.catchUp(),
    });
  }

  /** Picks up from the records, and returns the commands that have already ended. */
  async join(): Promise<CommandRecord[]> {
    const { pane } = this.stream;
    const records = await recordsOfPane(pane);
    const prompt = records.findLast(({ kind }) => kind === 'prompt');
    if (!prompt) return [];
    const turn = this.open(prompt);
    for (const mark of records.slice(records.indexOf(prompt) + 1)) {
      if (mark.kind === 'start') turn.begin(mark);
      else turn.finish(mark);
    }
    const [screen, isRunning] = await Promise.all([pane.text(SCROLLBACK_ROWS), this.seemsRunning(turn)]);
    turn.joinLate(screen, isRunning);
    sweepRecords(turn.prompt.folder);
    return this.settledBacklog(records, prompt.turn, screen);
  }

  /** The `ai` that opened the copilot ends about now, so the screen may be a prompt ahead of the records, or behind. */
  private async settledBacklog(records: Mark[], turn: number, screen: string): Promise<CommandRecord[]> {
    const { pane } = this.stream;
    const first = backlogOf(records, screen, MAX_BACKLOG);
    for (const milliseconds of first.at(-1)?.outputSeen === 'partial' ? REDRAW_PAUSES_MS : []) {
      await pause(milliseconds);
      const now = await recordsOfPane(pane);
      const prompt = now.findLast(({ kind }) => kind === 'prompt');
      const ends = now.filter((mark) => mark.kind === 'end' && mark.turn >= turn);
      if (!prompt || prompt.turn > turn + 1 || ends.some((mark) => commandNote(mark).listing !== 'sure')) break;
      const again = backlogOf([...records, prompt], await pane.text(SCROLLBACK_ROWS), MAX_BACKLOG);
      if (again.at(-1)?.outputSeen === 'whole') return again;
    }
    return first;
  }

  /** A record is written before its mark, so the files tell whether marks are still on their way here. */
  async settle(): Promise<void> {
    const { turn, stream } = this;
    const last = turn && readRecords(turn.prompt.folder, turn.pid).at(-1);
    const hasArrived = (): boolean => {
      const known = last && this.latest.get(last.id);
      if (!known || known.number !== last.turn) return !last || (known?.number ?? 0) > last.turn;
      return last.kind === 'prompt' || Boolean(last.kind === 'end' ? known.end : known.start);
    };
    // A mark can be lost, as when a program has taken the terminal's output away.
    if (!(await stream.until(hasArrived, MARK_PATIENCE_MS))) this.catchUp();
    await this.checkGuess();
    await stream.until(() => !this.turn?.end, PROMPT_PATIENCE_MS);
  }

  /** What looked like a command may have been a prompt that was slow to draw. */
  private async checkGuess(): Promise<void> {
    const { turn } = this;
    if (!turn?.isGuessedRunning || (await this.seemsRunning(turn))) return;
    const screen = await this.stream.pane.text(0);
    if (turn.isGuessedRunning) turn.joinLate(screen, false);
  }

  private async seemsRunning(turn: PromptCycle): Promise<boolean> {
    if (turn.start || turn.prompt.program !== 'bash') return Boolean(turn.start);
    const [modes, [shell]] = await Promise.all([readModes(this.stream.pane.tty), processTree(turn.pid)]);
    return !(shell?.isForeground && isSameProgram(shell, turn) && modes && !modes.isCanonical && !modes.mapsReturn);
  }

  /** Numbers only grow, so a mark that is printed again, say from a log, changes nothing. */
  private take(mark: Mark): void {
    const known = this.latest.get(mark.id);
    if (mark.kind === 'prompt') {
      if (known ? mark.turn <= known.number : !isLocalShell(promptNote(mark).folder, pidOf(mark.id))) return;
      if (this.turn && !this.turn.end) this.turn.hasGap = true;
      this.listener.prompt(this.open(mark));
    } else if (known && known.number === mark.turn && !known.end) {
      if (mark.kind === 'start') known.begin(mark);
      if (mark.kind !== 'end') return;
      this.leftOnRow = known.recording?.openLine ?? '';
      known.finish(mark);
      this.turn = known;
      this.listener.end(known);
    }
  }

  private open(prompt: Mark): PromptCycle {
    if (!this.turn?.end) this.leftOnRow = '';
    const before = this.turn;
    this.turn = new PromptCycle(prompt, this.stream.pane.columns, this.latest.get(prompt.id)?.shellSeenAt);
    if (before?.end) before.next = this.turn;
    this.latest.delete(prompt.id);
    this.latest.set(prompt.id, this.turn);
    for (const id of [...this.latest.keys()].slice(0, -MAX_SHELLS)) this.latest.delete(id);
    return this.turn;
  }

  private catchUp(): void {
    const { turn } = this;
    if (!turn) return;
    turn.hasGap ||= !turn.isAtPrompt;
    for (const mark of readRecords(turn.prompt.folder, turn.pid)) {
      const isMissed = mark.kind !== 'prompt' && mark.turn === this.turn?.number && this.turn.isAtPrompt;
      if (isMissed && this.turn) this.turn.hasGap = true;
      this.take(mark);
    }
  }
}

/** The records of the innermost hooked shell in a pane. */
export async function recordsOfPane(pane: Pane): Promise<Mark[]> {
  const tree = await processTree(pane.pid);
  for (const found of tree.toReversed()) {
    const records = /sh/.test(found.name) && !found.isStopped ? findRecords(found.pid, pane.tmux.environment) : [];
    if (records.length > 0 && (await getsKeys(found, tree, pane))) return records;
  }
  return [];
}

/** A shell on a terminal of its own gets the pane's keys through `poetry shell`, but not inside an editor or a stopped job. */
async function getsKeys(shell: Process, tree: readonly Process[], pane: Pane): Promise<boolean> {
  const carrierOf = (inner?: Process): Process | undefined =>
    !inner || inner.session === tree[0]?.session ? inner : carrierOf(tree.find(({ pid }) => pid === inner.parent));
  const carrier = carrierOf(shell);
  return carrier === shell || (Boolean(carrier?.isForeground) && !(await pane.view()).isAlternate);
}

/** False once `exec` has put another program in the shell's place. */
export function isSameProgram({ name }: Process, turn: PromptCycle): boolean {
  return name.includes(turn.prompt.program) && !turn.isReplaced;
}
