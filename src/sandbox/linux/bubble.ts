import { closeSync, constants, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import { setTimeout as pause } from 'node:timers/promises';
import { onDisk, statsAt } from '../../system/names.js';
import { sendSignal } from '../../system/process-table.js';
import { type ChildProcess, startProgram } from '../../system/run.js';
import type { Attempt, Job, Usage } from '../attempt.js';
import { makeProbes, readProbes } from '../probes.js';
import { NoSandbox, Skip } from '../skip.js';
import { Watch } from '../supervision.js';
import { differencesIn } from '../view/changes.js';
import type { Layer } from '../view/layer.js';
import { type Plan, Stage } from '../view/stage.js';
import { innerArguments, outerArguments, SCRATCH, shieldScript } from './arguments.js';
import { seccompFilter } from './filter.js';
import { hasCalledOut, usageOf } from './gauges.js';

/** bubblewrap gave up before the command started. The message is its own. */
export class DidNotStart extends Error {}

export interface Bubblewrap {
  path: string;
  /** Before 0.7 it cannot cap a file system, and only the watch does. */
  hasSize: boolean;
}

const [LINGER_MS, STEP_MS] = [300, 10];
const POLLS_PER_LOOK_AT_WIRES = 4;

/** One run under bubblewrap. It starts as it is made, so that the survey can go on meanwhile. */
export class Bubble {
  private readonly job: Job;
  private readonly plan: Plan;
  private readonly child: ChildProcess;
  private readonly control: Duplex;
  private readonly lines: AsyncIterator<string>;
  private readonly closed: Promise<unknown>;
  private readonly watch: Watch;
  private readonly descriptors: number[] = [];
  private stage: Stage | undefined;
  /** The sandbox's first process. All the others end with it. */
  private init: number | undefined;
  private calledOut = false;
  private isEnded = false;

  constructor({ path, hasSize }: Bubblewrap, job: Job, plan: Plan) {
    const { diskBytes, copyBytes } = job.limits;
    const args = outerArguments(path, job, plan.mountPoints, hasSize ? diskBytes + copyBytes : undefined);
    [this.job, this.plan] = [job, plan];
    this.child = startProgram(path, args, {
      environment: { PATH: '/usr/bin:/bin:/run/current-system/sw/bin' },
      keepsPath: true,
      cwd: '/',
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    });
    this.closed = new Promise((resolve) => this.child.on('close', resolve).on('error', resolve));
    this.control = (this.child.stdio[3] as Duplex).on('error', () => {});
    const reader = createInterface({ input: this.control }).on('error', () => {});
    this.lines = reader[Symbol.asyncIterator]();
    this.watch = new Watch(this.child, job, () => this.end());
  }

  /** The differences can be read until `close`. */
  async run(): Promise<Attempt> {
    const { job, plan, watch } = this;
    const scratch = this.hold(`/proc/${await this.expect(/^(\d+)$/)}/root${SCRATCH}`);
    const stage = this.prepare(scratch);
    const staged = usageOf(scratch, scratch);
    this.control.write('\n');

    const init = Number(await this.expect(/"child-pid": (\d+)/));
    await this.expect(/^(ready)$/);
    this.init = init;
    const root = `/proc/${init}/root`;
    const merged = new Map(stage.layers.map((layer) => [layer, this.hold(root + layer.top)]));
    const usage = (): Usage => {
      const now = usageOf(`${root}/proc`, scratch);
      return { ...now, diskBytes: now.diskBytes - staged.diskBytes, files: now.files - staged.files };
    };
    const { status, leftProcess } = await this.supervise(
      usage,
      () => hasCalledOut(init) || stage.wires.trips().length > 0,
    );

    const trips = stage.wires.trips();
    const showsThrough = (layer: Layer, folder: string): boolean =>
      isMerged(`${merged.get(layer)}${folder.slice(layer.top.length)}`);
    const comparison = { showsThrough, countsTimes: job.countsTimes, maxFiles: job.limits.files };
    return {
      route: plan.copies ? 'copy' : 'overlay',
      ...watch.seen,
      ...readProbes(`${scratch}/probes`),
      exitCode: status === undefined || watch.seen.passed ? undefined : Number(status),
      calledOut: this.calledOut,
      leftProcess,
      trips,
      differences: trips.length > 0 ? [] : differencesIn(stage.layers, comparison),
    };
  }

  async close(): Promise<void> {
    this.end();
    await this.closed;
    this.watch.stop();
    this.stage?.wires.close();
    for (const descriptor of this.descriptors.splice(0)) closeSync(descriptor);
  }

  private prepare(scratch: string): Stage {
    const stage = new Stage(scratch, this.plan);
    this.stage = stage;
    stage.build();
    const filter = seccompFilter(!stage.mounts.some(({ kind }) => kind === 'read-only'));
    if (!filter) throw new NoSandbox(`there is no sandbox for ${process.arch} processors`);
    writeFileSync(`${scratch}/filter`, filter);
    writeFileSync(`${scratch}/arguments`, onDisk(`${innerArguments(stage.mounts, this.job).join('\0')}\0`));
    writeFileSync(`${scratch}/shields`, onDisk(shieldScript(stage.mounts)));
    for (const name of ['shm', 'none']) mkdirSync(`${scratch}/${name}`);
    makeProbes(`${scratch}/probes`);
    return stage;
  }

  /** Lets the command start, and returns when nothing in the sandbox runs any more. */
  private async supervise(
    usage: () => Usage,
    isSpoilt: () => boolean,
  ): Promise<{ status?: string; leftProcess: boolean }> {
    let polls = 0;
    this.watch.poll(() => {
      this.watch.check(usage());
      if (++polls % POLLS_PER_LOOK_AT_WIRES === 0 && isSpoilt()) this.end();
    });
    this.control.write('\n');
    const status = await this.next(/^(\d+)$/);
    const hasEnded = await this.next(/^(ended)$/);
    // What `<(...)` started may outlive the shell by a moment.
    for (let waited = 0; hasEnded && !this.isEnded && usage().processes > 1 && waited < LINGER_MS; waited += STEP_MS)
      await pause(STEP_MS);
    const { processes = 0, ...space } = hasEnded ? usage() : {};
    this.watch.check(space);
    this.end();
    await this.closed;
    this.job.signal.throwIfAborted();
    return { status, leftProcess: processes > 1 };
  }

  /** A path to a folder of another mount namespace, which outlasts that namespace. */
  private hold(folder: string): string {
    const descriptor = openSync(onDisk(folder), O_PATH | constants.O_DIRECTORY);
    this.descriptors.push(descriptor);
    return `/proc/self/fd/${descriptor}`;
  }

  /** The first group of the next line that fits. Undefined once the sandbox has gone. */
  private async next(pattern: RegExp): Promise<string | undefined> {
    for (;;) {
      const { value, done } = await this.lines.next().catch(() => ({ value: '', done: true }));
      const found = done ? undefined : pattern.exec(value)?.[1];
      if (done || found) return found;
    }
  }

  private async expect(pattern: RegExp): Promise<string> {
    const found = await this.next(pattern);
    if (found === undefined) await this.closed;
    this.job.signal.throwIfAborted();
    if (this.watch.seen.passed) throw new Skip('the sandbox was not ready in time');
    if (found === undefined) throw new DidNotStart(this.watch.seen.errors.trim().split('\n')[0] || 'it did not answer');
    return found;
  }

  /** bubblewrap outlives its first process, so when it has closed nothing in the sandbox runs any more. */
  private end(): void {
    this.watch.stop();
    if (this.isEnded || this.child.exitCode !== null || this.child.signalCode !== null) return;
    this.isEnded = true;
    if (this.init) this.calledOut = hasCalledOut(this.init);
    if (this.init) sendSignal(this.init, 'SIGKILL');
    else this.child.kill('SIGKILL');
    // Before the sandbox is ready, its scripts end when they get no answer.
    this.control.end();
  }
}

/** Opens a folder that may not be readable. Node has no name for it. */
const O_PATH = 0o10000000;

/** An overlay counts no links for a folder that it merges with the real one. A folder of its own has two or more. */
function isMerged(folder: string): boolean {
  return (statsAt(folder)?.nlink ?? 1) === 1;
}
