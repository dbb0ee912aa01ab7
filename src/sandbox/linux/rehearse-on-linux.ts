import { join } from 'node:path';
import type { ShellFacts } from '../../core/shell.js';
import { realPath, statsAt } from '../../system/names.js';
import { isWithin } from '../../system/paths.js';
import { findProgram } from '../../system/programs.js';
import { projectRoot } from '../../system/project.js';
import type { Attempt, Job } from '../attempt.js';
import { needsCopy } from '../interference.js';
import type { Line } from '../line/line.js';
import { OUTWARD_PROGRAMS } from '../line/obstacles.js';
import { NoSandbox, Skip } from '../skip.js';
import type { Plan, Trip } from '../view/stage.js';
import { Survey } from '../view/survey.js';
import { Bubble, type Bubblewrap, DidNotStart } from './bubble.js';
import { mountPoints } from './mount-points.js';

/** In entries. The first look at a folder is short, since most commands need little of it. */
const BUDGETS = { first: 2000, project: 20_000, later: 50_000, most: 1_000_000 };
const MAX_TRIES = 12;
const PROGRAM_FOLDERS = ['/usr/bin', '/usr/sbin', '/usr/local/bin'];

/** What each bubblewrap has said that it lacks. */
const lacks = new Map<string, Set<string>>();

/** Tries the job until it has met nothing that could have been shown to it, and hands that try to `read`. */
export async function rehearseOnLinux<Result>(
  line: Line,
  job: Job,
  facts: ShellFacts,
  read: (attempt: Attempt, route: 'overlay' | 'copy') => Result,
): Promise<Result> {
  const path = findProgram('bwrap', facts.environment, facts.cwd);
  if (!path) throw new NoSandbox('bubblewrap is not installed');
  const lacking = lacks.get(path) ?? new Set();
  lacks.set(path, lacking);
  const view = new View(line, job, facts);
  if (lacking.has('--overlay-src')) view.doWithoutOverlays();
  for (let tries = 0; tries < MAX_TRIES && performance.now() < job.deadline; tries++) {
    const bubblewrap: Bubblewrap = { path, hasSize: !lacking.has('--size') };
    const bubble = new Bubble(bubblewrap, job, view.plan);
    try {
      view.survey();
      const attempt = await bubble.run(view.plan);
      const { trips } = attempt;
      if (trips.length > 0 && trips.every(({ kind }) => kind === 'closed')) view.widen(trips);
      else if (trips.length === 0 && !view.plan.copies && needsCopy(attempt)) view.copy();
      else return read({ ...attempt, reached: view.reached }, view.plan.copies ? 'copy' : 'overlay');
    } catch (error) {
      if (!(error instanceof DidNotStart)) throw error;
      const unknown = /Unknown option (--size|--overlay-src)/.exec(error.message)?.[1];
      if (unknown) lacking.add(unknown);
      if (/overlay/.test(error.message) && view.plan.hasOverlays) view.doWithoutOverlays();
      else if (unknown !== '--size') throw new NoSandbox(`the sandbox did not start: ${error.message}`);
    } finally {
      await bubble.close();
    }
  }
  throw new Skip('it reaches more folders than can be searched for credentials in time');
}

/** What the next try is to be shown. */
class View {
  readonly plan: Plan;
  readonly reached: string[];
  private readonly files = new Set<string>();
  /** The folders to open, with the budget of each. */
  private readonly folders = new Map<string, number>();
  private readonly passages: string[];
  private laterBudget = BUDGETS.later;

  constructor(line: Line, job: Job, facts: ShellFacts) {
    const survey = new Survey(facts);
    const cwd = realPath(job.cwd) ?? job.cwd;
    const project = projectRoot(cwd, survey.home);
    const onPath = (job.variables.PATH ?? '').split(':').flatMap((folder) => realPath(folder) ?? []);
    const programs = line.isOpen ? PROGRAM_FOLDERS.flatMap((at) => OUTWARD_PROGRAMS.map((name) => join(at, name))) : [];
    const { files, folders } = this;
    this.plan = {
      survey,
      files,
      programs,
      hasOverlays: true,
      copies: false,
      mountPoints: mountPoints(),
      limits: job.limits,
    };
    this.reached = [...line.paths];
    this.passages = [
      '/usr/local/bin',
      '/var/any',
      join(survey.home, 'any'),
      `${realPath(job.variables.TMPDIR ?? '/tmp')}/any`,
    ];
    this.passages.push(...onPath.map((folder) => join(folder, 'any')));
    files.add(realPath(job.argv[0] ?? '') ?? '/bin/sh');
    folders.set('/etc', 0);
    folders.set(cwd, project ? BUDGETS.first : 0);
    if (line.isOpen) {
      if (project) folders.set(project, BUDGETS.project);
      folders.set('/etc', BUDGETS.project);
      this.passages.push(join(survey.home, '.config/git/any'));
      for (const name of ['.gitconfig', '.npmrc', '.config/git/config']) files.add(join(survey.home, name));
    }
    for (const path of line.paths) {
      if (statsAt(path)?.isDirectory()) folders.set(path, Math.max(BUDGETS.first, folders.get(path) ?? 0));
      else files.add(path);
    }
    // Files could not be moved between the overlays on either side of a mount point.
    if (project && this.plan.mountPoints.some((point) => point !== project && isWithin(point, project)) && line.isOpen)
      this.copy();
  }

  survey(): void {
    const { survey } = this.plan;
    for (const path of [...this.passages, ...this.files]) survey.reach(path);
    for (const [folder, budget] of this.folders) survey.open(folder, budget);
    for (const folder of this.folders.keys()) if (!this.plan.copies) this.folders.set(folder, 0);
  }

  widen(trips: readonly Trip[]): void {
    for (const { path } of trips) {
      this.reached.push(path);
      if (statsAt(path)?.isDirectory()) this.folders.set(path, this.laterBudget / trips.length);
      else this.files.add(path);
    }
    this.laterBudget = Math.min(BUDGETS.most, 4 * this.laterBudget);
  }

  copy(): void {
    this.plan.copies = true;
    this.plan.survey.includeHistory();
  }

  doWithoutOverlays(): void {
    this.plan.hasOverlays = false;
    this.copy();
  }
}
