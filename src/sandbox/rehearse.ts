import { Visibility } from '../command/risk/visibility.js';
import { homeFolder } from '../config/paths.js';
import { messageOf } from '../core/failure.js';
import { grouped, sizeInWords } from '../core/quantities.js';
import type { Rehearsal, Rehearse, Rehearsed } from '../core/rehearsal.js';
import type { ShellFacts } from '../core/shell.js';
import { briefPath } from '../system/paths.js';
import type { Attempt, Job } from './attempt.js';
import { type KeptChange, keep, mentions, textsOf } from './contents.js';
import { interferenceIn, showsFalseOwners, withoutShellsOwn } from './interference.js';
import { LIMITS, type Limits } from './limits.js';
import { type Line, readLine } from './line/line.js';
import { shellArguments } from './line/shell-arguments.js';
import { variablesFor } from './line/variables.js';
import { tryOnLinux } from './linux/try-on-linux.js';
import { NoSandbox, Skip } from './skip.js';
import { mayHoldToken } from './view/cleaned.js';

export interface Options {
  limits?: Partial<Limits>;
  /** Keeps the new contents of what it changed. */
  keeps?: boolean;
  watches?: Job['watches'];
  /** The route of macOS, which any system with a sandbox can take. */
  movesProject?: boolean;
}

export interface Outcome {
  rehearsal: Rehearsal;
  /** With `keeps`, for a rehearsal that ran to its end. */
  kept?: KeptChange[];
  reached?: Attempt['reached'];
  route?: Attempt['route'];
  /** It was skipped for want of a sandbox, as any command would be. */
  hasNoSandbox?: boolean;
}

const OUT_OF: [RegExp, keyof Limits][] = [
  [/No space left on device|File too large|File size limit exceeded|ENOSPC|EFBIG/i, 'diskBytes'],
  [/Cannot allocate memory|out of memory|memory exhausted|MemoryError|ENOMEM/, 'memoryBytes'],
  [/fork: |Cannot fork|fork failed/, 'processes'],
];
/** A shell's status for a program that passed the limit on a file's size. */
const FILE_TOO_LARGE = 128 + 25;

export const rehearse: Rehearse = async (command, facts, signal) =>
  (await rehearseWith(command, facts, signal)).rehearsal;

/** Rejects only when the signal aborts. */
export async function rehearseWith(
  command: string,
  facts: ShellFacts,
  signal: AbortSignal,
  options: Options = {},
): Promise<Outcome> {
  signal.throwIfAborted();
  try {
    // A copy that is to be kept must have every file's real text.
    const line = { ...readLine(command, facts), ...(options.keeps && { onlyCopies: false }) };
    const job = { ...jobFor(command, line, facts, { ...LIMITS, ...options.limits }, signal), watches: options.watches };
    const { movesProject = process.platform === 'darwin' } = options;
    if (!movesProject && process.platform !== 'linux')
      throw new NoSandbox(`there is no sandbox for ${process.platform}`);
    const tryOut = movesProject ? (await import('./macos/try-on-copy.js')).tryOnCopy : tryOnLinux;
    return await tryOut(line, job, facts, (tried) => {
      const attempt = { ...tried, differences: withoutShellsOwn(tried.differences, facts.program) };
      const rehearsal = judge(attempt, line, job, facts);
      return {
        rehearsal,
        reached: attempt.reached,
        route: attempt.route,
        kept: options.keeps && rehearsal.status === 'ran' ? keep(attempt.differences) : undefined,
      };
    });
  } catch (error) {
    signal.throwIfAborted();
    const reason = error instanceof Skip ? error.message : `the sandbox failed: ${messageOf(error)}`;
    return { rehearsal: { status: 'skipped', reason }, hasNoSandbox: error instanceof NoSandbox };
  }
}

function jobFor(command: string, { programs }: Line, facts: ShellFacts, limits: Limits, signal: AbortSignal): Job {
  return {
    argv: shellArguments(command, facts),
    cwd: facts.cwd,
    variables: variablesFor(facts),
    needsEmptyInput: ['rg', 'ag', 'ack'].some((program) => programs.has(program)),
    countsTimes: programs.has('touch'),
    limits,
    deadline: performance.now() + limits.milliseconds,
    signal,
  };
}

function judge(attempt: Attempt, line: Line, { limits }: Job, { cwd, environment }: ShellFacts): Rehearsed {
  const { exitCode, output, errors, differences } = attempt;
  const falseOutput =
    line.falseOutput ??
    (showsFalseOwners(attempt, line, cwd) ? 'owners differ in a sandbox, so the output is left out' : undefined);
  if (line.falseOutput && differences.length === 0)
    return { status: 'ran', reason: falseOutput, output: '', errors: '', changes: [], texts: [] };
  const shown = (path: string): string => briefPath(path, cwd, homeFolder(environment));
  const interference = interferenceIn(attempt, line, cwd, shown);
  if (interference) throw new Skip(interference);
  if (attempt.movedTo && mentions(differences, attempt.movedTo))
    throw new Skip('it writes down its folder, which is a copy');
  const visibility = new Visibility(cwd, environment);
  const effects = {
    ...(falseOutput ? { output: '', errors: '' } : { output, errors }),
    changes: differences.slice(0, limits.files).map(({ path, kind }) => ({ path, kind })),
    texts: textsOf(differences, (path) => mayHoldToken(path) || visibility.whyPrivate(path) !== undefined),
  };
  const passed = limitPassed(attempt, limits);
  if (passed) return { status: 'cut', reason: wordsFor(passed, limits), ...effects };
  if (exitCode === undefined) throw new Skip('it ended the sandbox');
  const [hidden] = attempt.emptied ?? [];
  // The real text might give another exit code.
  if (hidden)
    return {
      status: 'ran',
      reason: falseOutput ?? `private files such as ${shown(hidden)} were empty in the sandbox`,
      ...effects,
    };
  const reason = falseOutput ?? attempt.caveat;
  return { status: 'ran', ...(reason && { reason }), exitCode, ...effects };
}

function limitPassed(
  { passed, exitCode, errors, silenced, differences }: Attempt,
  limits: Limits,
): keyof Limits | undefined {
  if (passed) return passed;
  if (differences.length > limits.files) return 'files';
  return exitCode === FILE_TOO_LARGE ? 'diskBytes' : OUT_OF.find(([words]) => words.test(errors + silenced))?.[1];
}

function wordsFor(limit: keyof Limits, limits: Limits): string {
  const most = limits[limit];
  if (limit === 'milliseconds') return `it ran for over ${most / 1000} s`;
  if (limit === 'outputBytes') return `it printed over ${sizeInWords(most)}`;
  if (limit === 'memoryBytes') return `it took over ${sizeInWords(most)} of memory`;
  if (limit === 'processes') return `it started over ${most} processes`;
  return limit === 'files' ? `it changed over ${grouped(most)} files` : `it wrote over ${sizeInWords(most)}`;
}
