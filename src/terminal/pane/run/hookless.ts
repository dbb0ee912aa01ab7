import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import type { RunOptions, RunOutcome } from '../../../core/shell.js';
import { Leftovers } from '../../leftovers/leftovers.js';
import { SCROLLBACK_ROWS } from '../hooks/backlog.js';
import type { TypingTarget } from '../locate.js';
import { lookAt, type PaneObservation } from '../observe/observation.js';
import { WITHHELD, withoutPrivateCommands } from '../observe/private-lines.js';
import type { Mark } from '../stream/marks.js';
import type { PaneStream } from '../stream/pane-stream.js';
import { OutputRecording } from '../stream/recording.js';
import { type Watched, withLeftRunning } from './left-running.js';
import { MarkedRun } from './marked-run.js';
import { seeOpenedPrompt } from './opened-prompt.js';
import { type Ending, notStarted, supervise } from './supervise.js';
import { type Guard, isFishReply, probeLine, readFinish, type ShellReport, wrapCommand } from './wrapper.js';

type HooklessSpot = Extract<TypingTarget, { kind: 'hookless' }>;

/** To the end of the line, then erase it: anything left there would become part of the command. */
export const CLEAR_LINE = '\x05\x15';
const PATIENCE_MS = 10_000;
const PROMPT_PATIENCE_MS = 2000;

/** Runs commands at a prompt that has no hooks, and remembers what the far side says of itself. */
export class HooklessRunner {
  private readonly stream: PaneStream;
  private learned: { relay: number; place: ShellReport } | undefined;
  /** What has been printed since a line of ours ended, until it holds a prompt. */
  private afterwards: OutputRecording | undefined;

  constructor(stream: PaneStream) {
    this.stream = stream;
    stream.listen({
      mark: ({ kind }) => {
        if (kind === 'finish' || kind === 'probe') this.afterwards = new OutputRecording(stream.pane.columns);
      },
      bytes: (chunk) => {
        this.afterwards?.write(chunk);
        if (/\S $|[$#>]$/.test(this.afterwards?.openLine ?? '')) this.afterwards = undefined;
      },
    });
  }

  behind(relay: number): ShellReport | undefined {
    return this.learned?.relay === relay ? this.learned.place : undefined;
  }

  async run(spot: HooklessSpot, command: string, options: RunOptions): Promise<RunOutcome> {
    const { stream } = this;
    const { place, leader } = spot;
    const known = this.behind(leader.pid);
    const isFish = place.remote && !known ? await this.probe() : place.program === 'fish';
    if (isFish === undefined) return { state: 'busy', reason: 'no shell answered at that prompt' };
    const [observation, screen] = await Promise.all([
      lookAt(stream.pane),
      stream.pane.text(SCROLLBACK_ROWS).catch(() => ''),
    ]);
    const isStillThere = observation?.job[0]?.pid === leader.pid;
    if (!isStillThere) return { state: 'moved', reason: `${leader.name} is no longer in the foreground` };
    if (options.signal.aborted) return { state: 'busy', reason: 'the request was withdrawn' };

    const leftovers = place.remote ? undefined : await Leftovers.fromNow();
    const run = new MarkedRun(stream);
    let ended: Promise<void> | undefined;
    try {
      await stream.pane.type(`${CLEAR_LINE}${wrapCommand(command, run.nonce, guardOf(spot, known), isFish)}\r`);
      if (!(await stream.until(() => run.hasBegun || run.finish, PATIENCE_MS + command.length))) {
        // Ctrl-C also discards input that has not been read, so the line cannot run later.
        await stream.pane.type('\x03').catch(() => {});
        if (!run.hasBegun) return this.unanswered(spot);
      }
      const job = {
        recording: run.recording,
        ending: run.ending,
        endingSeen: (now: PaneObservation, isQuiet: boolean) => endingSeen(spot, run, now, isQuiet),
      };
      const outcome = run.hasBegun ? await supervise(stream, job, options) : undefined;
      // What was learnt is of the shell that has been left.
      if (outcome?.state === 'still_running' && outcome.opened && place.remote) this.learned = undefined;
      if (run.finish) this.learned = { relay: leader.pid, place: readFinish(run.finish).place };
      const now = this.learned?.place;
      if (!outcome)
        return { state: 'moved', reason: `the shell there is now ${now?.user}@${now?.host} in ${now?.cwd}` };
      if ('output' in outcome && withoutPrivateCommands(screen).endsWith(WITHHELD)) outcome.output = WITHHELD;
      const whole = leftovers ? await withLeftRunning(outcome, stream, watch(stream, spot, run, leftovers)) : outcome;
      if (whole.state === 'still_running') ended = whole.leftRunning?.ended;
      return whole;
    } finally {
      void Promise.resolve(ended).then(run.stop);
    }
  }

  /** After a command's last mark, the prompt takes a moment to be drawn. */
  async promptDrawn(): Promise<void> {
    await this.stream.until(() => !this.afterwards, PROMPT_PATIENCE_MS);
    this.afterwards = undefined;
  }

  private unanswered({ leader }: HooklessSpot): RunOutcome {
    this.learned = undefined;
    return notStarted(`${leader.name} did not take it for a shell command, so it was cancelled`);
  }

  /** Whether the shell is fish. Undefined if what reads the keyboard is no shell. */
  private async probe(): Promise<boolean | undefined> {
    const { stream } = this;
    const nonce = randomBytes(4).toString('hex');
    let reply: Mark | undefined;
    const stopListening = stream.listen({
      mark(mark): void {
        if (mark.id === nonce) reply = mark;
      },
    });
    await stream.pane.type(`${CLEAR_LINE}${probeLine(nonce)}\r`);
    await stream.until(() => reply, PATIENCE_MS);
    stopListening();
    await this.promptDrawn();
    return reply && isFishReply(reply);
  }
}

function guardOf({ place, leader, observation }: HooklessSpot, known: ShellReport | undefined): Guard {
  if (!place.remote) return { only: { pid: String(leader.pid), host: hostname(), cwd: observation.folder } };
  // If the connection drops at this moment, the line falls to the shell that started it.
  return known ? { only: known } : { not: { pid: String(leader.parent), host: hostname() } };
}

/** The pane is looked at once after each burst of output. When it is no longer read, only the processes tell. */
function watch(stream: PaneStream, spot: HooklessSpot, run: MarkedRun, leftovers: Leftovers): Watched {
  const shellPid = spot.leader.pid;
  let heardAt = -1;
  let lookedAt = -1;
  let wasIdle = false;

  async function seemsEnded(): Promise<boolean> {
    if (stream.isClosed) {
      const before = wasIdle;
      wasIdle = !(await leftovers.beside(shellPid)).some(({ isForeground }) => isForeground);
      return before && wasIdle;
    }
    const isQuiet = heardAt === stream.pieces;
    heardAt = stream.pieces;
    if (!isQuiet || lookedAt === heardAt) return false;
    lookedAt = heardAt;
    const observation = await lookAt(stream.pane);
    const ending = observation && endingSeen(spot, run, observation, true);
    return ending !== undefined && ending.state !== 'still_running';
  }
  return { shellPid, leftovers, hasEnded: () => Boolean(run.finish), seemsEnded };
}

/** Ctrl-C, `exit` and `exec` all skip the last mark. */
function endingSeen(spot: HooklessSpot, run: MarkedRun, now: PaneObservation, isQuiet: boolean): Ending | undefined {
  const { leader, observation: before } = spot;
  const same = now.tree.find(({ pid }) => pid === leader.pid);
  if (same?.name !== leader.name) return { state: 'shell_gone', reason: `${leader.name} has ended` };
  if (!isQuiet) return undefined;
  if (now.job[0]?.pid !== leader.pid) return seeOpenedPrompt(now);
  if (run.recording.showsInterrupt) {
    return now.cursorLine.endsWith(before.cursorLine.slice(-2)) ? { state: 'interrupted' } : undefined;
  }
  if (now.cursorLine !== before.cursorLine) return spot.place.remote ? seeOpenedPrompt(now) : undefined;
  return { state: 'shell_gone', reason: 'a prompt is back with no exit code, so another shell may have taken over' };
}
