import { EventEmitter } from 'node:events';
import { Failure } from '../../core/failure.js';
import type {
  CommandRecord,
  Environment,
  FarFiles,
  NotTyped,
  PaneActivity,
  Place,
  ReplLaunch,
  RunOptions,
  RunOutcome,
  Shell,
  ShellFacts,
} from '../../core/shell.js';
import { findHiddenCharacter } from '../../privacy/control-characters.js';
import { isRunning } from '../../system/process-table.js';
import type { Tmux } from '../tmux.js';
import { ActivityBuffer, ROWS_ABOVE } from './activity.js';
import { CLEAR_LINE } from './far/typing.js';
import { askFacts } from './hooks/facts.js';
import type { PromptCycle } from './hooks/prompt-cycle.js';
import { PROMPT_PATIENCE_MS, Tracker } from './hooks/tracker.js';
import { Widget } from './hooks/widget.js';
import { hookedSpot, spotOf, type TypingTarget } from './locate.js';
import { lookAt } from './observe/observation.js';
import { WITHHELD, withoutPrivateCommands } from './observe/private-lines.js';
import { foregroundJob, processTree, startingEnvironment } from './observe/processes.js';
import { isPanemate } from './observe/programs.js';
import { Pane } from './pane.js';
import { ringIfAway } from './run/focus-switcher.js';
import { refusalOf, runHooked } from './run/hooked.js';
import { HooklessRunner } from './run/hookless.js';
import { runInRepl } from './run/repl.js';
import { runInScratch } from './run/scratch.js';
import { LONG_COMMAND_MS, notStarted } from './run/supervise.js';
import { PaneStream } from './stream/pane-stream.js';

export async function attachPane(tmux: Tmux, paneId: string): Promise<PaneShell> {
  const shell = new PaneShell(await PaneStream.open(await Pane.find(tmux, paneId)));
  try {
    await shell.join();
  } catch (error) {
    await shell.detach();
    throw error;
  }
  return shell;
}

/** The user's own shell, or whatever else is in a tmux pane. Each `on` method returns the way to stop listening. */
export class PaneShell implements Shell {
  readonly id: string;
  private readonly stream: PaneStream;
  private readonly tracker: Tracker;
  private readonly widget: Widget;
  private readonly hookless: HooklessRunner;
  private readonly activity: ActivityBuffer;
  private readonly events = new EventEmitter<{ commandEnd: [CommandRecord] }>();
  private asked: { turn: PromptCycle; facts: Promise<ShellFacts | undefined> } | undefined;
  private isInUse = false;

  constructor(stream: PaneStream) {
    this.id = stream.pane.id;
    this.stream = stream;
    this.tracker = new Tracker(stream, { prompt: (turn) => this.restoreLine(turn), end: (turn) => this.noteEnd(turn) });
    this.widget = new Widget(stream, this.tracker);
    this.hookless = new HooklessRunner(stream);
    this.activity = new ActivityBuffer(stream);
  }

  async join(): Promise<void> {
    for (const record of await this.tracker.join()) this.activity.add(record, true);
    this.stream.flow();
  }

  onClose(listener: () => void): () => void {
    if (this.stream.isClosed) queueMicrotask(listener);
    return this.stream.listen({ close: listener });
  }

  /** What the pane prints, less a hooked shell's prompts, and no chunk where a command begins or ends. See `publicPart`. */
  onPrint(listener: (chunk?: Buffer) => void): () => void {
    const isLeftOut = (): boolean => {
      const { turn } = this.tracker;
      return Boolean(turn && (turn.isAtPrompt || turn.end || turn.start?.listing === 'private') && !turn.isDeaf);
    };
    return this.stream.listen({
      bytes: (chunk) => isLeftOut() || listener(chunk),
      mark: ({ kind }) => (kind === 'start' || kind === 'end') && listener(),
    });
  }

  /** Those of these lines of the running command that are not private, and that command where the hooks name it. */
  async publicPart(lines: readonly string[]): Promise<{ command?: string; lines: string[] }> {
    const { turn } = this.tracker;
    const [record, screen] = await Promise.all([turn?.record(), this.stream.pane.text(ROWS_ABOVE).catch(() => '')]);
    if (this.tracker.turn !== turn || (turn?.start && !record) || record?.output === WITHHELD) return { lines: [] };
    // A shell further in has private commands of its own, which only the screen tells.
    const own = (await turn?.ownPart(screen)) ?? screen;
    const shown = withoutPrivateCommands(own);
    const squeezed = shown.replace(/\s/g, '');
    const isPublic = (line: string): boolean => shown === own || squeezed.includes(line.replace(/\s/g, ''));
    return { command: record?.command, lines: own === WITHHELD ? [] : lines.filter(isPublic) };
  }

  /** For the user's own commands, less the private ones. */
  onCommandEnd(listener: (record: CommandRecord) => void): () => void {
    this.events.on('commandEnd', listener);
    return () => this.events.off('commandEnd', listener);
  }

  async place(): Promise<Place> {
    const spot = await this.findSpot();
    if (spot) return spot.place;
    throw new Failure('failed', `The pane ${this.id} has closed. Open panemate again beside another shell.`);
  }

  /** While a command runs the shell cannot be asked, and what it said last stands. */
  async facts(): Promise<ShellFacts | undefined> {
    const spot = await this.findSpot(true);
    if (spot?.kind !== 'hooked') return undefined;
    const { turn } = spot;
    if (turn.isAtPrompt && this.asked?.turn !== turn) this.asked = { turn, facts: askFacts(this.widget, turn) };
    const { asked } = this;
    const facts = asked?.turn.shellId === turn.shellId ? await asked.facts : undefined;
    if (!facts && this.asked === asked) this.asked = undefined;
    return (
      facts && { ...facts, cwd: (this.tracker.turn?.shellId === turn.shellId ? this.tracker.turn : turn).prompt.cwd }
    );
  }

  /** The shell's exports. Where it cannot be asked, those that the running command was given, on Linux. */
  async environment(): Promise<Environment | undefined> {
    const exported = (await this.facts())?.environment;
    if (exported) return exported;
    const tree = await processTree(this.stream.pane.pid);
    return [...foregroundJob(tree), ...tree].map(({ pid }) => startingEnvironment(pid)).find(Boolean);
  }

  async replLaunch(): Promise<ReplLaunch | undefined> {
    const [spot, seen] = await Promise.all([this.findSpot(), lookAt(this.stream.pane)]);
    if (spot?.kind !== 'repl' || !seen) return undefined;
    const client = spot.place.remote ? undefined : seen.job.find(({ name }) => spot.repl.program.test(name));
    return {
      args: client?.args ?? [],
      environment: client && startingEnvironment(client.pid),
      prompt: seen.cursorLine,
    };
  }

  async takeActivity(): Promise<PaneActivity[]> {
    return this.activity.take(await this.findSpot(), this.tracker.turn);
  }

  /** What runs now and the last command, or else the screen, whether or not they have been handed over. */
  async glance(): Promise<PaneActivity[]> {
    return this.activity.glance(await this.findSpot(), this.tracker.turn);
  }

  /** The last command that ended. It stays to be handed over. */
  lastCommand(): Promise<CommandRecord | undefined> {
    return this.activity.lastCommand();
  }

  async forget(): Promise<void> {
    await this.tracker.settle();
    const { turn } = this.tracker;
    if (!turn?.isAwaited) turn?.forget();
    await this.activity.forget(turn);
  }

  async run(command: string, options: RunOptions): Promise<RunOutcome> {
    const unfit = whyUnfit(command);
    if (unfit) return notStarted(unfit);
    if (options.scratch) return this.runAside(command, options);
    const { stream, tracker, widget } = this;
    const outcome = await this.atPlace(options.place, (spot) => {
      if (spot.kind === 'hooked') return runHooked({ stream, tracker, widget }, spot.turn, command, options);
      return spot.kind === 'repl'
        ? runInRepl(stream, spot, command, options)
        : this.hookless.run(spot, command, options);
    });
    if ('output' in outcome) this.activity.markShown();
    return outcome;
  }

  async insert(command: string, place: Place): Promise<NotTyped | undefined> {
    const unfit = whyUnfit(command);
    if (unfit) return { state: 'busy', reason: unfit };
    return this.atPlace(place, async (spot): Promise<NotTyped | undefined> => {
      if (spot.kind === 'hooked')
        return refusalOf(await this.widget.ask(spot.turn, { action: 'insert', text: command }));
      if (/[\n\t]/.test(command)) return { state: 'busy', reason: 'with no hooks, a newline or tab would be acted on' };
      await this.stream.pane.type(CLEAR_LINE + command);
      return undefined;
    });
  }

  async withFarFiles<Result>(
    place: Place,
    signal: AbortSignal,
    work: (files: FarFiles) => Promise<Result>,
  ): Promise<Result> {
    const done = await this.atPlace(place, async (spot) => {
      if (spot.kind !== 'hookless') return { state: 'busy', reason: 'no shell is waiting there' } as const;
      return { state: 'done', result: await this.hookless.withFiles(spot, signal, work) } as const;
    });
    if (done.state !== 'done') throw new Failure('failed', `Nothing was typed: ${done.reason}.`);
    this.activity.markShown();
    return done.result;
  }

  async detach(): Promise<void> {
    // A half-typed line that is on its way back must get there.
    await this.findSpot().catch(() => {});
    await this.widget.idle();
    this.events.removeAllListeners();
    await this.stream.detach();
  }

  /** Acts only if the pane is at the approved place and free. */
  private async atPlace<Result extends { state: string } | undefined>(
    approved: Place,
    act: (spot: TypingTarget) => Promise<Result>,
  ): Promise<Result | NotTyped> {
    if (this.isInUse) return { state: 'busy', reason: 'another approved command is running' };
    this.isInUse = true;
    try {
      const spot = await this.findSpot(true);
      if (!spot || spot.place.identity !== approved.identity) return moved(approved, spot);
      if (spot.place.busy) return { state: 'busy', reason: spot.place.busy };
      const result = await act(spot);
      // The widget may be the first to find that a key binding has changed the folder.
      const now = result?.state === 'busy' ? await this.findSpot() : spot;
      return now?.place.identity === approved.identity ? result : moved(approved, now);
    } finally {
      this.isInUse = false;
    }
  }

  private async runAside(command: string, options: RunOptions): Promise<RunOutcome> {
    const spot = await this.findSpot();
    if (!spot || spot.place.identity !== options.place.identity) return moved(options.place, spot);
    const { program, cwd, remote, kind } = spot.place;
    if (remote || kind === 'repl' || !cwd)
      return { state: 'busy', reason: 'a scratch pane can stand in only for a shell on this machine' };
    const aliases = (await this.facts())?.aliases ?? new Map();
    return runInScratch(
      this.stream.pane,
      { program, cwd, aliases, environment: (await this.environment()) ?? {} },
      command,
      options,
    );
  }

  /** At a hooked prompt this starts no process. Undefined when the pane has closed. */
  private async findSpot(needsPrompt = false): Promise<TypingTarget | undefined> {
    const { stream, tracker } = this;
    await tracker.settle();
    if (stream.isClosed) return undefined;
    const { turn } = tracker;
    if (turn?.isAtPrompt && !turn.isDeaf && isRunning(turn.pid)) return hookedSpot(turn);

    const wasOver = Boolean(turn?.end);
    await this.hookless.promptDrawn();
    const observation = await lookAt(stream.pane);
    if (tracker.turn !== turn || Boolean(turn?.end) !== wasOver) return this.findSpot(needsPrompt);
    if (!observation) {
      await stream.close();
      return undefined;
    }
    // The `ai` that opened the copilot is about to end.
    if (turn && observation.job.some(isPanemate)) {
      if (!needsPrompt) return hookedSpot(turn);
      if (await stream.until(() => tracker.turn !== turn, PROMPT_PATIENCE_MS)) return this.findSpot();
    }
    return spotOf(observation, turn, (relay) => this.hookless.behind(relay));
  }

  private restoreLine(turn: PromptCycle): void {
    const { stash } = turn.prompt;
    if (stash && stash !== 'returning') void this.widget.ask(turn, { action: 'restore' });
  }

  private noteEnd(turn: PromptCycle): void {
    const record = turn.record();
    this.activity.add(record, !turn.isAwaited, turn);
    if (turn.approved === undefined) void record.then((found) => found && this.events.emit('commandEnd', found));
    else if (!turn.isAwaited && (turn.end?.durationMs ?? 0) >= LONG_COMMAND_MS) void ringIfAway(this.stream.pane);
  }
}

function whyUnfit(command: string): string | undefined {
  if (command.trim() === '') return 'it is empty';
  const hidden = findHiddenCharacter(command);
  return hidden && `it holds the control or invisible character ${hidden}`;
}

function moved(approved: Place, spot: TypingTarget | undefined): NotTyped {
  if (!spot) return { state: 'moved', reason: 'the pane has closed' };
  const { program, via, cwd } = spot.place;
  const left = approved.via && approved.via !== via ? `has left ${approved.via}, and ` : '';
  return { state: 'moved', reason: `the pane ${left}is now at ${via ?? program}${cwd ? ` in ${cwd}` : ''}` };
}
