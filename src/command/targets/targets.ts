import type { Target } from '../../core/approval.js';
import type { Environment, ShellFacts } from '../../core/shell.js';
import { type Call, callOf, programIn } from '../risk/call.js';
import { isOn } from '../risk/rule.js';
import { asksForHelp } from '../risk/rules/help.js';
import { firstSite } from '../risk/site.js';
import type { CommandLine, SimpleCommand } from '../syntax/command.js';
import { readFlags } from '../syntax/flags.js';
import { WRAPPERS } from '../syntax/wrapper-table.js';
import { aws, azure, gcloud, terraform } from './clouds.js';
import { migrations, mongo, mysql, postgres, redis } from './databases.js';
import { helmfile, pulumi, skaffold } from './deployers.js';
import type { Choices, Finder, Found, Trait } from './finder.js';
import { kubernetes } from './kubernetes.js';
import { isListed, isProduction, type TargetLists } from './production.js';
import { Situation, UNKNOWN } from './situation.js';

export interface TargetTerms {
  lists: TargetLists;
  /** For a shell on this machine that cannot be asked: where it is, and what it was probably started with. */
  guess?: { cwd: string; environment: Environment };
  /** For a shell on another machine: its host, and what leads there. */
  hosts?: string[];
  /** For input to a database's client: the database that its prompt names. */
  connectedTo?: string;
}

export interface Aim {
  targets: Target[];
  /** Why the line needs the typed `yes`. */
  danger?: string;
}

/** One way that the line may have gone so far. */
interface Course {
  /** By the innermost subshell that has changed anything, where 0 is the shell itself. */
  shells: ReadonlyMap<number, Situation>;
  chosen: Choices;
}

const FINDERS: Finder[] = [
  kubernetes,
  helmfile,
  skaffold,
  aws,
  gcloud,
  azure,
  terraform,
  pulumi,
  postgres,
  mysql,
  redis,
  mongo,
  migrations,
];
const MAX_COURSES = 32;
const MAX_TARGETS = 6;
const MAX_NAME_LENGTH = 120;

/** The clusters, accounts, workspaces and databases that a line will hit. It starts no program and asks no server. */
export async function aimOf(
  source: string,
  line: CommandLine,
  facts: ShellFacts | undefined,
  terms: TargetTerms,
): Promise<Aim> {
  const { cwd, environment = {} } = facts ?? terms.guess ?? {};
  const first = new Situation(environment, cwd, facts !== undefined);
  const isChain = !/[;\n]|\|\|/.test(source);
  const hits = new Map<string, Target & { isComputed: boolean }>();
  let courses: Course[] = [{ shells: new Map([[0, first]]), chosen: {} }];
  let isCut = false;
  for (const command of line.commands) {
    const next: Course[] = [];
    for (const course of courses) {
      const shell = shellOf(command, course);
      const call = callIn(command, shell);
      const finder = FINDERS.find(({ on }) => isOn(on, call) && !asksForHelp(call));
      const chosen = command.context.remote ? {} : course.chosen;
      const here = situationOf(command, shell);
      for (const found of (await finder?.find(call, here, chosen)) ?? []) {
        const hosts = [...(terms.hosts ?? []), ...hostsOf(command)].map((host): Trait => ['on', host]);
        const hasMoved = found.name?.split(' ')[0] !== terms.connectedTo;
        const traits: Trait[] = [...(found.traits ?? []), ['now in', hasMoved ? terms.connectedTo : undefined]];
        const hit = describe({ ...found, traits, hints: [...(found.hints ?? []), ...hosts] }, here, terms.lists);
        const inner = line.commands.filter(({ context }) => context.wrappers.includes(command));
        const changes = !finder?.onlyLooks(call, inner) || hits.get(hit.label)?.changes === true;
        hits.set(hit.label, { ...hit, changes });
      }
      const choices = command.context.remote ? {} : (finder?.chooses?.(call) ?? {});
      const after = coursesAfter(command, call, shell, course, choices);
      // In a plain chain of `&&`, what comes later runs only if this did.
      const mayBeSkipped = command.context.conditional && !isChain && after[0] !== course;
      next.push(...after, ...(mayBeSkipped ? [course] : []));
    }
    isCut ||= next.length > MAX_COURSES;
    courses = next.slice(0, MAX_COURSES);
  }
  const changed = [...hits.values()].filter(({ changes }) => changes);
  const isUnsure = changed.some(({ isComputed }) => isComputed || isCut);
  const danger = changed.some(({ production }) => production)
    ? 'changes production'
    : isUnsure
      ? 'may change production: its target is known only as it runs'
      : undefined;
  // `aws-vault exec` names the profile that the command under it names more fully.
  const isRepeat = ({ label, changes }: Target): boolean =>
    !changes && [...hits.keys()].some((other) => other.startsWith(`${label}, `));
  const gravestFirst = [...hits.values()]
    .filter((hit) => !isRepeat(hit))
    .sort((one, other) => weightOf(other) - weightOf(one));
  return { targets: gravestFirst.slice(0, MAX_TARGETS).map(({ isComputed, ...target }) => target), danger };
}

function weightOf({ production, changes }: Target): number {
  return Number(production) + Number(production && changes);
}

/** The shell that reads the command. One on another machine starts with nothing known. */
function shellOf({ context }: SimpleCommand, { shells }: Course): Situation {
  const farAt = context.wrappers.findLastIndex((wrapper) => !wrapper.context.remote);
  const outer = context.remote ? (context.wrappers[farAt]?.context.subshells.length ?? 0) : -1;
  const ids = [0, ...context.subshells].slice(outer + 1);
  return ids.map((id) => shells.get(id)).findLast(Boolean) ?? new Situation({}, undefined, false);
}

function situationOf(command: SimpleCommand, shell: Situation): Situation {
  const starters = command.context.wrappers.filter(
    ({ context }) => Boolean(context.remote) === Boolean(command.context.remote),
  );
  return [...starters, command].reduce((here, step) => here.within(step), shell);
}

function callIn(command: SimpleCommand, shell: Situation): Call {
  const [name, ...words] = shell.expand(command.name ? [command.name, ...command.args] : []);
  return callOf(name ? programIn(name) : '', words, command, firstSite());
}

function coursesAfter(
  command: SimpleCommand,
  call: Call,
  shell: Situation,
  course: Course,
  choices: Choices,
): Course[] {
  const [folder = '~'] = call.operands;
  const situations = isOn('cd|pushd', call)
    ? [shell.in(shell.resolve(folder === '-' ? UNKNOWN : folder))]
    : shell.after(command);
  if (situations.length === 1 && situations[0] === shell && Object.keys(choices).length === 0) return [course];
  const id = command.context.subshells.at(-1) ?? 0;
  const chosen = { ...course.chosen, ...choices };
  return (situations.length > 0 ? situations : [shell]).map((now) => ({
    shells: new Map(course.shells).set(id, now),
    chosen,
  }));
}

/** The hosts and containers that the line itself goes through. */
function hostsOf({ context }: SimpleCommand): string[] {
  return context.wrappers.flatMap(({ program, args }) => {
    const syntax = WRAPPERS.get(program === 'ssh' ? program : `${program} exec`);
    const host = context.remote && syntax && readFlags(args, syntax).operands.at(-1)?.value;
    return host ? host.replace(/^.*@/, '') : [];
  });
}

function describe(
  { kind, title, name, traits = [], hints = [] }: Found,
  here: Situation,
  lists: TargetLists,
): Omit<Target, 'changes'> & { isComputed: boolean } {
  const marks = ([, value]: Trait): boolean => value !== undefined && isProduction(value, lists);
  // A database's name is made of its hints, which the lists name one by one.
  const own: Trait[] =
    kind === 'database' && hints.some(([what]) => what === 'host') ? traits : [['', name], ...traits];
  // What stands behind a name that the user has cleared counts only if they have listed it.
  const isCleared = name !== undefined && isListed(name, lists.not_production);
  const counts = (hint: Trait): boolean => (isCleared ? isListed(hint[1] ?? '', lists.production) : marks(hint));
  const telling = own.some(marks) ? undefined : hints.find(counts);
  const shown = [...traits, ...(telling && !name?.includes(telling[1] ?? '') ? [telling] : [])];
  const details = shown.flatMap(([what, value]) => (value ? `${what} ${tidy(value)}` : []));
  const subject = name ? tidy(name) : here.folder === undefined ? '(not known there)' : '(none is set)';
  const isGuess = !here.isSure && here.folder !== undefined;
  return {
    kind,
    name: name === undefined || name.includes(UNKNOWN) ? null : tidy(name),
    label: [`${title} ${subject}`, ...details].join(', ') + (isGuess ? ' (unless the shell exports another)' : ''),
    production: own.some(marks) || telling !== undefined,
    isComputed: [name, ...traits.filter(([what]) => what !== 'region').map(([, value]) => value)].some((value) =>
      value?.includes(UNKNOWN),
    ),
  };
}

function tidy(value: string): string {
  const text = value.replaceAll(UNKNOWN, '?').replace(/[\s\p{C}]+/gu, ' ');
  return text.length > MAX_NAME_LENGTH
    ? `${text.slice(0, 40)}…${text.slice(41 - MAX_NAME_LENGTH)}`.toWellFormed()
    : text;
}
