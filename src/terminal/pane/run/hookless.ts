import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { Failure } from '../../../core/failure.js';
import type { FarFiles, RunOptions, RunOutcome } from '../../../core/shell.js';
import { Leftovers } from '../../leftovers/leftovers.js';
import { FarHook } from '../far/hook.js';
import { CLEAR_LINE, enterLine, PATIENCE_MS, vanishing } from '../far/typing.js';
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
import { type Guard, probeLine, programOfProbe, readFinish, type ShellReport, wrapCommand } from './wrapper.js';

type HooklessSpot = Extract<TypingTarget, { kind: 'hookless' }>;

const PROMPT_PATIENCE_MS = 2000;
const NO_ANSWER = 'no shell answered at that prompt';

/** Runs commands at a prompt that has no hooks, and remembers what the far side says of itself. */
export class HooklessRunner {
  private readonly stream: PaneStream;
  private hook: FarHook | undefined;
  /** Of a shell that takes no hook, as its last wrapped command told. */
  private learned: { relay: number; place: ShellReport } | undefined;
  /** What has been printed since a line of ours ended, until it holds a prompt. */
  private afterwards: OutputRecording | undefined;

  constructor(stream: PaneStream) {
    this.stream = stream;
    stream.listen({
      mark: ({ kind }) => {
        if (kind === 'far') this.learned = undefined;
        if (/^(?:finish|probe|far|bye)$/.test(kind)) this.afterwards = new OutputRecording(stream.pane.columns);
      },
      bytes: (chunk) => {
        this.afterwards?.write(chunk);
        if (/\S $|[$#>]$/.test(this.afterwards?.openLine ?? '')) this.afterwards = undefined;
      },
    });
  }

  behind(relay: number): ShellReport | undefined {
    const marked = this.hookAt(relay)?.last;
    if (marked) return { ...marked, isMarked: true };
    return this.learned?.relay === relay ? this.learned.place : undefined;
  }

  async withFiles<Result>(
    spot: HooklessSpot,
    signal: AbortSignal,
    work: (files: FarFiles) => Promise<Result>,
  ): Promise<Result> {
    const { stream } = this;
    const [{ FarLink }, { LinkedFiles }] = await Promise.all([import('../far/link.js'), import('../far/files.js')]);
    if (!this.behind(spot.leader.pid) && !(await this.greet(spot)))
      throw new Failure('failed', `Nothing was read: ${NO_ANSWER}.`);
    const hook = this.hookAt(spot.leader.pid);
    const link = await FarLink.open(stream, spot.leader.pid, (await stream.pane.view()).cursorLine, signal);
    const files = new LinkedFiles(link);
    try {
      return await work(files);
    } finally {
      await link.close(files.summary);
      await this.hookSpeaks(hook);
    }
  }

  async run(spot: HooklessSpot, command: string, options: RunOptions): Promise<RunOutcome> {
    const { stream } = this;
    const { place, leader } = spot;
    const program = place.remote && !this.behind(leader.pid) ? await this.greet(spot) : place.program;
    if (!program) return { state: 'busy', reason: NO_ANSWER };
    const [known, hook] = [this.behind(leader.pid), this.hookAt(leader.pid)];
    const [observation, screen] = await Promise.all([
      lookAt(stream.pane),
      stream.pane.text(SCROLLBACK_ROWS).catch(() => ''),
    ]);
    const isStillThere = observation?.job[0]?.pid === leader.pid;
    if (!isStillThere) return { state: 'moved', reason: `${leader.name} is no longer in the foreground` };
    if (options.signal.aborted) return { state: 'busy', reason: 'the request was withdrawn' };

    const mayMix = withoutPrivateCommands(screen).endsWith(WITHHELD);
    const plain = hook && (await import('../far/plain-run.js'));
    if (hook && plain?.canGoPlain(command, hook)) {
      const seen = (recording: OutputRecording) => (now: PaneObservation, isQuiet: boolean) =>
        endingSeen(spot, recording, now, isQuiet);
      const outcome = await plain.runPlain(stream, hook, command, seen, options);
      return mayMix && 'output' in outcome ? { ...outcome, output: WITHHELD } : outcome;
    }

    const leftovers = place.remote ? undefined : await Leftovers.fromNow();
    const run = new MarkedRun(stream);
    let ended: Promise<void> | undefined;
    try {
      // The hook tells the folder with its links in it, and has just been asked.
      const guard = guardOf(spot, hook && known ? { ...known, cwd: '' } : known);
      await stream.pane.type(`${CLEAR_LINE}${wrapCommand(command, run.nonce, guard, program === 'fish')}\r`);
      if (!(await stream.until(() => run.hasBegun || run.finish, PATIENCE_MS + command.length))) {
        // Ctrl-C also discards input that has not been read, so the line cannot run later.
        await stream.pane.type('\x03').catch(() => {});
        if (!run.hasBegun) return this.unanswered(spot);
      }
      const job = {
        recording: run.recording,
        ending: run.ending,
        endingSeen: (now: PaneObservation, isQuiet: boolean) => endingSeen(spot, run.recording, now, isQuiet),
      };
      const outcome = run.hasBegun ? await supervise(stream, job, options) : undefined;
      // What was learnt is of the shell that has been left.
      if (outcome?.state === 'still_running' && outcome.opened && place.remote) this.learned = undefined;
      const now = run.finish && readFinish(run.finish).place;
      if (now && !hook) this.learned = { relay: leader.pid, place: now };
      if (outcome?.state === 'finished') await this.hookSpeaks(hook);
      if (!outcome)
        return { state: 'moved', reason: `the shell there is now ${now?.user}@${now?.host} in ${now?.cwd}` };
      if ('output' in outcome && mayMix) outcome.output = WITHHELD;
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

  private hookAt(relay: number): FarHook | undefined {
    return this.hook?.relay === relay && this.hook.isAtPrompt ? this.hook : undefined;
  }

  /** The prompt that follows a line of panemate's own. */
  private async hookSpeaks(hook: FarHook | undefined): Promise<void> {
    if (hook) await this.stream.until(() => hook.isAtPrompt, PROMPT_PATIENCE_MS);
    await this.promptDrawn();
  }

  /** Asks which shell is there, and gives it the hook. Undefined if what reads the keyboard is no shell. */
  private async greet({ leader: { pid: relay } }: HooklessSpot): Promise<string | undefined> {
    const nonce = randomBytes(4).toString('hex');
    const reply = await this.exchange(probeLine(nonce), nonce, relay);
    const program = reply && (programOfProbe(reply) || 'sh');
    if (!program || program === 'fish') return program;
    if (this.hook?.relay !== relay) {
      this.hook?.stop();
      this.hook = new FarHook(this.stream, relay);
    }
    // A shell that refuses the hook, as with a read-only PROMPT_COMMAND, drops the rest of the line too.
    const again = randomBytes(4).toString('hex');
    await this.exchange(`${probeLine(again)};${this.hook.installer(program)}`, again, relay);
    await this.hookSpeaks(this.hook);
    this.hook.measurePrompt();
    return program;
  }

  /** Enters a line of panemate's own, and waits for its mark and the next prompt. */
  private async exchange(line: string, nonce: string, relay: number): Promise<Mark | undefined> {
    const { stream } = this;
    let reply: Mark | undefined;
    const stopListening = stream.listen({
      mark(mark): void {
        if (mark.id === nonce) reply = mark;
      },
    });
    const { cursorLine } = await stream.pane.view();
    const refusal = await enterLine(stream, vanishing(line, cursorLine, stream.pane.columns), { relay });
    if (!refusal) await stream.until(() => reply, PATIENCE_MS);
    stopListening();
    await this.promptDrawn();
    return reply;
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
    const ending = observation && endingSeen(spot, run.recording, observation, true);
    return ending !== undefined && ending.state !== 'still_running';
  }
  return { shellPid, leftovers, hasEnded: () => Boolean(run.finish), seemsEnded };
}

/** Ctrl-C, `exit` and `exec` all skip the last mark. */
function endingSeen(
  spot: HooklessSpot,
  recording: OutputRecording,
  now: PaneObservation,
  isQuiet: boolean,
): Ending | undefined {
  const { leader, observation: before } = spot;
  const same = now.tree.find(({ pid }) => pid === leader.pid);
  if (same?.name !== leader.name) return { state: 'shell_gone', reason: `${leader.name} has ended` };
  if (!isQuiet) return undefined;
  if (now.job[0]?.pid !== leader.pid) return seeOpenedPrompt(now);
  if (recording.showsInterrupt) {
    return now.cursorLine.endsWith(before.cursorLine.slice(-2)) ? { state: 'interrupted' } : undefined;
  }
  if (now.cursorLine !== before.cursorLine) return spot.place.remote ? seeOpenedPrompt(now) : undefined;
  return { state: 'shell_gone', reason: 'a prompt is back with no exit code, so another shell may have taken over' };
}
