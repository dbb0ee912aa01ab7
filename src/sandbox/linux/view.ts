import { dirname, join } from 'node:path';
import type { ShellFacts } from '../../core/shell.js';
import { namesInFolder, realPath, statsAt } from '../../system/names.js';
import { childOf, isWithin } from '../../system/paths.js';
import { projectRoot } from '../../system/project.js';
import type { Job } from '../attempt.js';
import type { Line } from '../line/line.js';
import { OUTWARD_PROGRAMS } from '../line/obstacles.js';
import type { Plan } from '../view/stage.js';
import { Survey } from '../view/survey.js';
import type { Trip } from '../view/tripwires.js';
import { mountPoints } from './mount-points.js';

/** In entries. The first look at a folder is short, since most commands need little of it. */
const BUDGETS = { first: 2000, forScripts: 20_000, later: 20_000, most: 1_000_000 };
const GROWTH = 8;
const PROGRAM_FOLDERS = ['/usr/bin', '/usr/sbin', '/usr/local/bin'];
/** Common programs, or the C library, look in these as they start. */
const USUAL_WAYS = ['/usr/local/etc', '/usr/etc', '/etc/selinux', '/var', '/run/systemd'];
const SHELLS_OWN = ['/etc/zsh', '/etc/terminfo'];
const USUAL_SETTINGS = ['.gitconfig', '.npmrc', '.config/git/config'];

/** What the next try is to be shown. It starts from what the line names, and widens to what the command reaches for. */
export class View {
  readonly plan: Plan;
  readonly reached: string[];
  readonly emptied: string[] = [];
  private readonly watches: (path: string) => boolean;
  private readonly detailed = new Set<string>();
  private readonly temporary: string;
  private readonly files = new Set<string>();
  /** The folders to open, with the budget of each. */
  private readonly folders = new Map<string, number>();
  private readonly ways: string[];
  private tripped: string[] = [];
  private laterBudget = BUDGETS.later;

  constructor(line: Line, { cwd: named, variables, argv: [shell = ''], limits, watches }: Job, facts: ShellFacts) {
    const points = mountPoints();
    const survey = new Survey(facts, points);
    const { files, folders, detailed } = this;
    const programs = line.isOpen ? PROGRAM_FOLDERS.flatMap((at) => OUTWARD_PROGRAMS.map((name) => join(at, name))) : [];
    const route = { hasOverlays: true, copies: false, emptiesPrivate: false };
    const withheldIn = (folder: string): string[] => this.withheldIn(folder);
    this.plan = { survey, files, programs, detailed, withheldIn, mountPoints: points, limits, ...route };
    this.watches = watches ?? (() => false);
    this.reached = line.paths.filter(this.watches);
    const { PATH = '', TMPDIR = '/tmp' } = variables;
    this.temporary = realPath(TMPDIR) ?? TMPDIR;
    // The temporary folder is often crowded, and of little use but to scripts. Python looks for packages in ~/.local.
    const forScripts = line.isOpen ? [TMPDIR, join(survey.home, '.local/lib')] : [];
    const ways = [
      ...USUAL_WAYS,
      ...forScripts,
      survey.home,
      ...PATH.split(':').filter((folder) => folder.startsWith('/')),
    ];
    this.ways = ways.map((folder) => realPath(folder) ?? folder);
    files.add(realPath(shell) ?? shell);

    const cwd = realPath(named) ?? named;
    const project = projectRoot(cwd, survey.home);
    // The shell enters its folder by name, which may lead through a link.
    this.ways.push(realPath(dirname(named)) ?? '/');
    folders.set('/etc', line.isOpen && !watches ? BUDGETS.forScripts : 0).set(cwd, project ? BUDGETS.first : 0);
    const unwatched = watches
      ? namesInFolder('/etc')
          .map((name) => `/etc/${name}`)
          .filter((path) => !watches(path))
      : [];
    for (const path of [...SHELLS_OWN, ...unwatched])
      if (statsAt(path)?.isDirectory()) folders.set(path, BUDGETS.first);
    if (line.isOpen) {
      if (project) folders.set(project, BUDGETS.forScripts);
      for (const name of USUAL_SETTINGS) files.add(join(survey.home, name));
    }
    for (const path of line.paths) {
      if (statsAt(path)?.isDirectory()) folders.set(path, Math.max(BUDGETS.first, folders.get(path) ?? 0));
      else files.add(path);
    }
  }

  async survey(signal: AbortSignal): Promise<void> {
    const { survey } = this.plan;
    for (const folder of [...this.ways, ...[...this.files].map(dirname)]) survey.reach(folder);
    for (const [folder, budget] of this.folders) survey.openIfSmall(folder, budget);
    for (const folder of this.tripped) await survey.open(folder, this.laterBudget / this.tripped.length, signal);
    if (this.tripped.splice(0).length > 0) this.laterBudget = Math.min(BUDGETS.most, GROWTH * this.laterBudget);
  }

  widen(trips: readonly Trip[]): void {
    for (const { path, isVague } of trips) {
      if (isVague) this.detailed.add(path);
      else if (path === this.temporary && this.plan.survey.kindOf(path) === 'closed') this.ways.push(path);
      else this.open(path);
    }
  }

  /** From now on a private file is an empty one. */
  empty(trips: readonly Trip[]): void {
    this.emptied.push(...trips.map(({ path }) => path));
    this.plan.emptiesPrivate = true;
  }

  copy(): void {
    this.plan.copies = true;
    this.plan.survey.includeHistory();
  }

  doWithoutOverlays(): void {
    this.plan.hasOverlays = false;
    this.copy();
  }

  private open(path: string): void {
    if (this.watches(path)) this.reached.push(path);
    if (statsAt(path)?.isDirectory()) this.tripped.push(path);
    else this.files.add(path);
  }

  /** To read a file leaves no trace, so a watched one is closed until the command is known to want it. */
  private withheldIn(folder: string): string[] {
    if (!this.watches(folder) || this.reached.some((top) => isWithin(folder, top))) return [];
    return namesInFolder(folder)
      .map((name) => childOf(folder, name))
      .filter((path) => !this.files.has(path) && statsAt(path)?.isFile() && this.watches(path));
  }
}
