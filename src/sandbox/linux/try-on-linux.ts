import { join } from 'node:path';
import { dataFolder } from '../../config/paths.js';
import type { ShellFacts } from '../../core/shell.js';
import { findProgram } from '../../system/programs.js';
import type { Attempt, Job } from '../attempt.js';
import { mayBeEmpty, needsCopy } from '../interference.js';
import type { Line } from '../line/line.js';
import { NoSandbox, Skip } from '../skip.js';
import { Bubble, DidNotStart } from './bubble.js';
import { View } from './view.js';

const MAX_TRIES = 12;

/** The options that each bubblewrap has said that it lacks. */
const lacks = new Map<string, Set<string>>();

/** Tries the job until it has met nothing that could have been shown to it, and hands that try to `read`. */
export async function tryOnLinux<Result>(
  line: Line,
  job: Job,
  facts: ShellFacts,
  read: (attempt: Attempt) => Result,
): Promise<Result> {
  // The shell's PATH lacks the folder of what `setup` installed.
  const PATH = `${facts.environment.PATH}:${join(dataFolder(facts.environment), 'bin')}`;
  const path = findProgram('bwrap', { ...facts.environment, PATH }, facts.cwd);
  if (!path) throw new NoSandbox('bubblewrap is not installed');
  const lacking = lacks.get(path) ?? new Set();
  lacks.set(path, lacking);
  const view = new View(line, job, facts);
  if (lacking.has('--overlay-src')) view.doWithoutOverlays();
  for (let tries = 0; tries < MAX_TRIES && performance.now() < job.deadline; tries++) {
    const bubble = new Bubble({ path, hasSize: !lacking.has('--size') }, job, view.plan);
    try {
      await view.survey(job.signal);
      const attempt = { ...(await bubble.run()), reached: view.reached, emptied: view.emptied };
      const { trips, calledOut } = attempt;
      if (calledOut) return read(attempt);
      const closed = trips.filter(({ kind }) => kind === 'closed');
      const hidden = view.plan.emptiesPrivate ? [] : trips.filter((trip) => mayBeEmpty(trip, line));
      if (hidden.length > 0) view.empty(hidden);
      if (trips.length > 0 && closed.length + hidden.length === trips.length) view.widen(closed);
      else if (trips.length === 0 && !view.plan.copies && needsCopy(attempt, line)) view.copy();
      else return read(attempt);
    } catch (error) {
      if (!(error instanceof DidNotStart)) throw error;
      const unknown = /Unknown option (--size|--overlay-src)/.exec(error.message)?.[1];
      if (unknown) lacking.add(unknown);
      if (/overlay/.test(error.message) && view.plan.hasOverlays) view.doWithoutOverlays();
      else if (/chdir|Can't (find source|bind|create|mkdir)/.test(error.message))
        throw new Skip(`its files cannot be shown in a sandbox: ${error.message}`);
      else if (unknown !== '--size') throw new NoSandbox(`the sandbox did not start: ${error.message}`);
    } finally {
      await bubble.close();
    }
  }
  throw new Skip('it reaches more folders than can be searched for credentials in time');
}
