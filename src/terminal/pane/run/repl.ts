import { whyUnfinished } from '../../../command/preflight/unfinished.js';
import type { RunOptions, RunOutcome } from '../../../core/shell.js';
import { CLEAR_LINE } from '../far/typing.js';
import type { TypingTarget } from '../locate.js';
import type { PaneObservation } from '../observe/observation.js';
import type { PaneStream } from '../stream/pane-stream.js';
import { OutputRecording } from '../stream/recording.js';
import { type Ending, notStarted, supervise } from './supervise.js';

type ReplSpot = Extract<TypingTarget, { kind: 'repl' }>;

/** A line that is sent before the REPL asks for it is echoed twice, or read by the statement before it. */
const LINE_PATIENCE_MS = 2000;

/** Types input at a REPL a line at a time, and waits for its prompt. The output is the exchange as it was shown. */
export async function runInRepl(
  stream: PaneStream,
  spot: ReplSpot,
  input: string,
  options: RunOptions,
): Promise<RunOutcome> {
  const { repl, leader } = spot;
  if (input.includes('\t'))
    return { state: 'busy', reason: `${repl.name} would take a tab for completion. Use spaces` };
  // sqlite3 keeps an unfinished statement through Ctrl-C, and would run it at the user's next `;`.
  const lack = repl.name === 'sqlite3' && whyUnfinished(input, repl.name);
  if (lack) return notStarted(`${lack}, so nothing was typed`);
  const recording = new OutputRecording(stream.pane.columns);
  let isEntered = false;
  const stopListening = stream.listen({
    bytes(chunk): void {
      recording.write(chunk);
      isEntered ||= chunk.includes('\n');
    },
  });
  const shows = (prompt: RegExp): boolean => isEntered && prompt.test(recording.openLine);
  const asksAgain = (): boolean => shows(repl.prompt) || shows(repl.more);
  const lines = input.trimEnd().split('\n');
  let isOver = false;
  let hasClosedBlock = false;
  let isTyping = true;
  let linesLeft = lines.length;

  async function enter(line: string): Promise<void> {
    isEntered = false;
    await stream.pane.type(`${line}\r`);
  }

  async function typeAll(): Promise<void> {
    for (const [index, line] of lines.entries()) {
      if (isOver || options.interrupt.aborted) return;
      linesLeft--;
      await enter(index === 0 ? CLEAR_LINE + line : line);
      while (!isOver && !stream.isClosed && !(await stream.until(asksAgain, LINE_PATIENCE_MS)));
    }
    // Python ends a block at an empty line.
    if (!isOver && shows(repl.more)) await enter('');
    hasClosedBlock = true;
  }

  async function discard(): Promise<void> {
    for (const keys of repl.discards ?? ['\x03']) {
      isEntered = false;
      await stream.pane.type(keys);
      await stream.until(asksAgain, LINE_PATIENCE_MS);
      if (!shows(repl.more)) return;
    }
  }

  function endingSeen(observation: PaneObservation, isQuiet: boolean): Ending | undefined {
    if (!observation.tree.some(({ pid }) => pid === leader.pid))
      return { state: 'shell_gone', reason: `${repl.name} has ended` };
    if (!isQuiet || isTyping) return undefined;
    if (repl.prompt.test(observation.cursorLine)) return { state: 'answered' };
    if (!hasClosedBlock || !repl.more.test(observation.cursorLine)) return undefined;
    return { state: 'did_not_start', reason: `${repl.name} waited for more of it, so it was cancelled` };
  }

  const ending = (): Ending | undefined => (!isTyping && shows(repl.prompt) ? { state: 'answered' } : undefined);
  void typeAll()
    .catch(() => {})
    .finally(() => {
      isTyping = false;
      stream.recheck();
    });
  const outcome = await supervise(stream, { recording, ending, endingSeen }, options);
  isOver = true;
  // A wait that is given up between two lines leaves a statement open too.
  if (outcome.state !== 'shell_gone' && linesLeft > 0) await stream.until(asksAgain, LINE_PATIENCE_MS);
  if (outcome.state === 'did_not_start' || shows(repl.more)) await discard();
  stopListening();
  return outcome;
}
