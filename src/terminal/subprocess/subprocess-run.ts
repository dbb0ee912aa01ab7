import { messageOf } from '../../core/failure.js';
import type { RunOptions, RunOutcome } from '../../core/shell.js';
import { type Member, sendSignal } from '../../system/process-table.js';
import { Leftovers } from '../leftovers/leftovers.js';
import { OutputCapture } from '../output/capture.js';
import { endGroup, type Job } from './job.js';
import { LineEcho } from './line-echo.js';
import { MarkReader } from './marks.js';
import { startPipeJob } from './pipe-job.js';
import { sizeOf, startPtyJob, type UserTerminal } from './pty-job.js';

export interface RunSetting {
  environment: Record<string, string>;
  timeoutMs: number;
  terminal?: UserTerminal;
  echo?: (text: string) => void;
}

type Ending = { state: 'finished'; exitCode: number } | { state: 'interrupted' | 'timed_out' };

/** What a full-screen program that was cut short leaves on: its screen, mouse reports, a hidden cursor, colours. */
const RESET_SCREEN = '\x1b[?1047l\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?25h\x1b[0m';
const TIMED_OUT =
  'The command was ended at its time limit, since there is no terminal to stop it from. `command_timeout` in the settings raises the limit.\n';
const KILLED_STATUS = 137;
const INTERRUPTED_STATUS = 130;
/** A longer timer would fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** One command, from its start to its outcome. */
export class SubprocessRun {
  readonly marks = new MarkReader(
    (bytes) => this.take(bytes),
    (name, value) => this.note(name, value),
  );
  /** Where the command left the shell. Unknown after an `exit` or an `exec`. */
  folder: { path: string; exists: boolean } | undefined;
  private readonly setting: RunSetting;
  private readonly capture: OutputCapture;
  private lines: LineEcho | undefined;
  private isMidLine = false;
  private hasEnded = false;
  private onStatus: (status: number) => void = () => {};
  private readonly status = new Promise<number>((resolve) => {
    this.onStatus = resolve;
  });

  constructor(setting: RunSetting) {
    this.setting = setting;
    this.capture = new OutputCapture(sizeOf(setting.terminal?.output)[0]);
  }

  async run(words: string[], options: RunOptions): Promise<RunOutcome> {
    const started = performance.now();
    const leftovers = await Leftovers.fromNow();
    let job: Job;
    try {
      job = await this.start(words);
    } catch (error) {
      return { state: 'did_not_start', reason: messageOf(error), output: '', durationMs: 0 };
    }
    const killGroup = (): void => void sendSignal(-job.group, 'SIGKILL');
    process.once('exit', killGroup);
    try {
      options.onStart?.(() => this.capture.text());
      options.onWait('running');
      const ending = await this.waitForEnd(job, options);
      this.endOutput(ending);
      const durationMs = Math.round(performance.now() - started);
      // The command's shell has ended, so what it left is orphaned. What is still under the supervisor is ours.
      const leftRunning = await leftovers.ofScript(job.group, (member, all) => isUnder(job.group, member, all));
      return { ...ending, durationMs, output: await this.capture.text(), ...(leftRunning && { leftRunning }) };
    } finally {
      process.off('exit', killGroup);
      job.release();
    }
  }

  private async start(words: string[]): Promise<Job> {
    const { environment, terminal, echo } = this.setting;
    const reportEnd = this.marks.print('end', '"$status"');
    const spec = { words, environment, reportEnd, onBytes: (bytes: Buffer) => this.marks.feed(bytes) };
    const job = terminal && (await startPtyJob(spec, terminal));
    if (job) return job;
    if (echo || terminal) this.lines = new LineEcho(echo ?? ((text) => terminal?.output.write(text)));
    return startPipeJob(spec);
  }

  private async waitForEnd(job: Job, { signal, interrupt }: RunOptions): Promise<Ending> {
    const waiting = new AbortController();
    const when = (event: AbortSignal, act: () => void): void => {
      if (event.aborted) act();
      else event.addEventListener('abort', act, { signal: waiting.signal });
    };
    let timer: NodeJS.Timeout | undefined;
    const stopped = new Promise<'interrupted' | 'timed_out'>((resolve) => {
      const { terminal, timeoutMs } = this.setting;
      if (!terminal) timer = setTimeout(resolve, Math.min(timeoutMs, LONGEST_TIMER_MS), 'timed_out');
      when(signal, () => resolve('interrupted'));
    });
    when(interrupt, job.interrupt);
    const end = await Promise.race([this.status, job.exited.then(() => KILLED_STATUS), stopped]);
    clearTimeout(timer);
    waiting.abort();
    if (end === INTERRUPTED_STATUS) return { state: 'interrupted' };
    if (typeof end === 'number') return { state: 'finished', exitCode: end };
    await endGroup(job.group);
    return { state: end };
  }

  private take(bytes: Buffer): void {
    if (this.hasEnded) return;
    this.capture.write(bytes);
    if (this.lines) this.lines.write(bytes);
    else if (this.setting.terminal) {
      this.setting.terminal.output.write(bytes);
      this.isMidLine = bytes.at(-1) !== 0x0a;
    }
  }

  private note(name: string, value: string): void {
    if (name === 'end') {
      this.hasEnded = true;
      this.onStatus(Number(value));
    } else {
      // A terminal puts a carriage return before each newline, in a folder's name too.
      this.folder = { path: value.replaceAll('\r\n', '\n'), exists: name === 'cwd' };
    }
  }

  private endOutput({ state }: Ending): void {
    this.marks.finish();
    this.hasEnded = true;
    this.lines?.finish();
    if (state === 'timed_out') this.setting.echo?.(TIMED_OUT);
    const screen = this.lines ? undefined : this.setting.terminal?.output;
    if (state !== 'finished') screen?.write(RESET_SCREEN);
    if (this.isMidLine) screen?.write('\r\n');
  }
}

function isUnder(ancestor: number, { parent }: Member, all: readonly Member[]): boolean {
  const above = all.find(({ pid }) => pid === parent);
  return parent === ancestor || (above !== undefined && isUnder(ancestor, above, all));
}
