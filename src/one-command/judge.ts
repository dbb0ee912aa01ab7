import { preflight } from '../command/preflight/preflight.js';
import type { Repair } from '../command/repair/failed-line.js';
import { DELETES, findsNothing, strays } from '../command/traps/comparison.js';
import { mendCommand } from '../command/traps/mend.js';
import { shortfallOf } from '../command/traps/shortfall.js';
import { hasFlag, operandsOf, stagesOf } from '../command/traps/stage.js';
import type { Rehearsed } from '../core/rehearsal.js';
import { Workspace } from '../facts/workspace.js';
import { faultOf } from '../sandbox/fault.js';
import type { RequestContext } from './request.js';

/** Worst first. What was not tried may replace a faulty command, but not one that was seen to run. */
const GRADES = ['harmful', 'faulty', 'untried', 'empty', 'short', 'good'] as const;

const READS = /^(?:[ef]?grep|awk|cut|sort|uniq|paste|wc|head|tail|cat)$/;

export interface Candidate {
  command: string;
  grade: (typeof GRADES)[number];
  /** What the host has mended in it. */
  mends: string[];
  /** What is still wrong or doubtful. The first is the reason for a poor grade. */
  warnings: string[];
  /** What to tell the model, if it should try again. */
  objection?: string;
  rehearsed?: Rehearsed;
}

/** Mends a model's command, checks it and rehearses it. `wish` is empty where the user gave none, as for a repair. */
export async function judge(written: string, wish: string, asking: RequestContext): Promise<Candidate> {
  const { command, reasons } = mendCommand(written, wish, asking.facts);
  const first = { ...(await grade(command, wish, asking)), mends: reasons };
  // A mend that narrows a search may rightly find nothing, where the model's slip finds something.
  const isDoubted = first.grade === 'faulty' || (first.grade === 'empty' && !/\bfind /.test(written));
  if (command !== written && isDoubted) {
    const own = { ...(await grade(written, wish, asking)), mends: [] };
    if (own.grade === 'good' && !DELETES.test(written) && isBetter(own, first, wish)) return own;
  }
  if (first.grade !== 'faulty' || !first.rehearsed) return first;
  const repair = (await relocated(command, wish, asking)) ?? (await repaired(command, first.rehearsed, asking));
  const second = repair && { ...(await grade(repair.command, wish, asking)), mends: [...reasons, repair.reason] };
  return second?.grade === 'good' && isBetter(second, first, wish) ? second : first;
}

async function repaired(
  command: string,
  { exitCode, output }: Rehearsed,
  { facts }: RequestContext,
): Promise<Repair | undefined> {
  const { repairByRule } = await import('../command/repair/repair.js');
  return repairByRule({ command, cwd: facts.cwd, exitCode, output, outputSeen: 'whole' }, facts);
}

/** People name a file without its folder. Only one that is read is looked for, and only if the project has just one. */
async function relocated(
  command: string,
  wish: string,
  { facts, signal }: RequestContext,
): Promise<Repair | undefined> {
  const workspace = new Workspace(facts.cwd, facts.environment, signal);
  const readers = stagesOf(command).filter(
    (stage) =>
      READS.test(stage.program) &&
      !(stage.program === 'sort' && hasFlag(stage, 'o', /output/)) &&
      !(stage.program === 'uniq' && operandsOf(stage)[1]) &&
      !(stage.program === 'awk' && stage.args.some(({ value }) => /inplace|FILENAME|ARGV/.test(value))),
  );
  let moved = command;
  for (const { args, start, end } of readers.toReversed()) {
    let text = moved.slice(start, end);
    for (const { raw } of args.filter(({ raw }) => /^[\w-]+\.\w+$/.test(raw) && wish.includes(raw))) {
      const path = workspace.kindOf(workspace.pathOf(raw)) ? undefined : await workspace.onlyFile(raw);
      const name = path && workspace.nameOf(path);
      if (name && /^[\w./][\w./-]*$/.test(name)) text = text.replace(` ${raw}`, ` ${name}`);
    }
    moved = moved.slice(0, start) + text + moved.slice(end);
  }
  return moved === command ? undefined : { command: moved, reason: 'the file is in another folder' };
}

/** A command that prints something is not better for having left the request behind. */
export function isBetter(one: Candidate, other: Candidate, wish: string): boolean {
  if (GRADES.indexOf(one.grade) <= GRADES.indexOf(other.grade)) return false;
  return other.grade === 'harmful' || !strays(one, other, wish);
}

async function grade(command: string, wish: string, asking: RequestContext): Promise<Omit<Candidate, 'mends'>> {
  const { facts, model, signal } = asking;
  const { faults, doubts } = await preflight(command, facts);
  if (faults.length > 0) {
    const found = faults.flatMap(({ message, help }) => [message, help]).filter(Boolean);
    const warnings = [...faults.map(({ message }) => message), ...doubts];
    return { command, grade: 'faulty', warnings, objection: `${found.join('\n')}\nCorrect the command.` };
  }
  const rehearsed = await asking.rehearse?.(command, facts, signal);
  // With no exit code, it only reads the state of the machine, and was not run.
  if (rehearsed?.status !== 'ran' || rehearsed.exitCode === undefined) {
    const lack = wish ? shortfallOf(command, wish, facts) : undefined;
    if (!lack) return { command, grade: 'untried', warnings: doubts };
    return { command, grade: lack.grade, warnings: [lack.what], objection: `${lack.what}\n${lack.cure}` };
  }

  const poor = (grade: Candidate['grade'], what: string, cure: string): Omit<Candidate, 'mends'> => ({
    command,
    grade,
    rehearsed,
    warnings: [`Rehearsed: ${what}`],
    // What a rehearsal saw stays on this machine.
    objection: model.destination || model.mayRelay ? undefined : `${what}\n${cure}`,
  });
  const fault = faultOf(command, rehearsed, facts.aliases);
  if (fault) return poor('faulty', fault, 'Correct that, or use another program.');
  const shortfall = wish ? shortfallOf(command, wish, facts, rehearsed) : undefined;
  if (shortfall) return poor(shortfall.grade, shortfall.what, shortfall.cure);
  if (wish && findsNothing(command, rehearsed, wish))
    return poor('empty', 'It finds nothing.', 'Write it another way.');
  return { command, grade: 'good', warnings: rehearsed.exitCode === 0 ? [] : doubts, rehearsed };
}
