import { closeSync, constants, mkdirSync, openSync, utimesSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import { onDisk, statsAt, textAt } from '../../system/names.js';
import { sendSignal } from '../../system/process-table.js';
import { type ChildProcess, startProgram } from '../../system/run.js';
import type { Attempt, Job, Usage } from '../attempt.js';
import { NoSandbox } from '../skip.js';
import { Watch } from '../supervision.js';
import { differencesIn } from '../view/changes.js';
import type { Layer } from '../view/layer.js';
import { type Plan, Stage } from '../view/stage.js';
import { innerArguments, outerArguments, SCRATCH } from './arguments.js';
import { seccompFilter } from './filter.js';
import { hasCalledOut, usageOf } from './gauges.js';

/** bubblewrap gave up before the command started. The message is its own. */
export class DidNotStart extends Error {}

export interface Bubblewrap {
  path: string;
  /** Before 0.7 it cannot cap a file system, and only the watch does. */
  hasSize: boolean;
}

const MAX_SILENCED_BYTES = 4 * 1024 * 1024;
const POLLS_PER_LOOK_AT_WIRES = 4;

/** One run under bubblewrap. It starts as it is made, so that the survey can go on meanwhile. */
export class Bubble {
  private readonly job: Job;
  private readonly child: ChildProcess;
  private readonly control: Duplex;
  private readonly lines: AsyncIterator<string>;
  private readonly closed: Promise<unknown>;
  private readonly watch: Watch;
  private readonly descriptors: number[] = [];
  private stage: Stage | undefined;
  /** The sandbox's first process. All the others end with it. */
  private init: number | undefined;
  private beforeEnd: (() => void) | undefined;

  constructor({ path, hasSize }: Bubblewrap, job: Job, plan: Plan) {
    const { diskBytes, copyBytes } = job.limits;
    const args = outerArguments(path, job, plan.mountPoints, hasSize ? diskBytes + copyBytes : undefined);
    this.job = job;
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
  async run(plan: Plan): Promise<Attempt> {
    const { job, watch } = this;
    const scratch = this.hold(`/proc/${await this.expect(/^(\d+)$/)}/root${SCRATCH}`);
    const stage = new Stage(scratch, plan);
    this.stage = stage;
    stage.build();
    this.prepare(scratch, stage);
    const staged = usageOf(scratch, scratch);
    this.control.write('\n');

    const init = Number(await this.expect(/"child-pid": (\d+)/));
    this.init = init;
    await this.expect(/^(ready)$/);
    const root = `/proc/${init}/root`;
    const merged = new Map(
      stage.layers.flatMap((layer) => (layer.isOverlay ? [[layer, this.hold(root + layer.top)]] : [])),
    );
    const usage = (): Usage => {
      const now = usageOf(`${root}/proc`, scratch);
      return { ...now, diskBytes: now.diskBytes - staged.diskBytes, files: now.files - staged.files };
    };
    const signs: Attempt['signs'] = {};
    this.beforeEnd = () => (signs.calledOut = hasCalledOut(init));
    let polls = 0;
    watch.poll(() => {
      watch.check(usage());
      if (++polls % POLLS_PER_LOOK_AT_WIRES === 0 && (hasCalledOut(init) || stage.trips().length > 0)) this.end();
    });
    this.control.write('\n');

    const status = await this.next(/^(\d+)$/);
    if (await this.next(/^(ended)$/)) {
      const { processes, ...space } = usage();
      signs.leftProcess = processes > 1;
      watch.check(space);
    }
    this.end();
    await this.closed;
    job.signal.throwIfAborted();
    signs.askedPerson = ['input', 'editor'].some((name) => statsAt(`${scratch}/${name}`)?.atimeMs !== 0);
    const trips = stage.trips();
    const showsThrough = (layer: Layer, folder: string): boolean =>
      isMerged(`${merged.get(layer)}${folder.slice(layer.top.length)}`);
    const comparison = { showsThrough, countsTimes: job.countsTimes, maxFiles: job.limits.files };
    return {
      ...watch.seen,
      exitCode: status === undefined || watch.seen.passed ? undefined : Number(status),
      silenced: textAt(`${scratch}/silenced`, MAX_SILENCED_BYTES),
      trips,
      signs,
      differences: trips.length > 0 ? [] : differencesIn(stage.layers, comparison),
    };
  }

  async close(): Promise<void> {
    this.end();
    await this.closed;
    this.watch.stop();
    this.stage?.close();
    for (const descriptor of this.descriptors.splice(0)) closeSync(descriptor);
  }

  private prepare(scratch: string, { mounts }: Stage): void {
    const filter = seccompFilter(!mounts.some(({ kind }) => kind === 'read-only'));
    if (!filter) throw new NoSandbox(`there is no sandbox for ${process.arch} processors`);
    writeFileSync(`${scratch}/filter`, filter);
    const args = innerArguments(mounts, this.job).map((text) => onDisk(`${text}\0`));
    writeFileSync(`${scratch}/arguments`, Buffer.concat(args.map((text) => Buffer.from(text))));
    mkdirSync(`${scratch}/shm`);
    for (const [name, text] of Object.entries({ silenced: '', input: '', editor: '#!/bin/sh\nexit 1\n' })) {
      writeFileSync(`${scratch}/${name}`, text, { mode: 0o700 });
      utimesSync(`${scratch}/${name}`, 0, 0);
    }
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
    if (found === undefined) throw new DidNotStart(this.watch.seen.errors.trim().split('\n')[0] || 'it did not answer');
    return found;
  }

  /** bubblewrap outlives its first process, so when it has closed nothing in the sandbox runs any more. */
  private end(): void {
    this.watch.stop();
    if (this.child.exitCode !== null || this.child.signalCode !== null) return;
    this.beforeEnd?.();
    this.beforeEnd = undefined;
    if (this.init === undefined) this.child.kill('SIGKILL');
    else if (this.init > 0) sendSignal(this.init, 'SIGKILL');
    // Its number is free again from here on.
    this.init &&= 0;
    this.control.end();
  }
}

/** Opens a folder that may not be readable. Node has no name for it. */
const O_PATH = 0o10000000;

/** An overlay counts no links for a folder that it merges with the real one. A folder of its own has two or more. */
function isMerged(folder: string): boolean {
  return (statsAt(folder)?.nlink ?? 1) === 1;
}
