import { hostname } from 'node:os';
import type { Place } from '../../core/shell.js';
import { userName } from '../../system/user-name.js';
import type { PromptCycle } from './hooks/prompt-cycle.js';
import { isSameProgram } from './hooks/tracker.js';
import type { PaneObservation } from './observe/observation.js';
import { holdsTyping } from './observe/private-lines.js';
import type { Process } from './observe/processes.js';
import { findRepl, isEditor, isInteractiveShell, isPager, isRelay, type Repl } from './observe/programs.js';
import { asksOutright, asksSecret, isContinuation, isLoginPrompt, isPagerLine } from './observe/prompts.js';
import type { ShellReport } from './run/wrapper.js';

/** A place, with what is needed to type there. */
export type TypingTarget =
  | { kind: 'hooked'; place: Place; turn: PromptCycle }
  | { kind: 'hookless'; place: Place; leader: Process; observation: PaneObservation }
  | { kind: 'repl'; place: Place; leader: Process; repl: Repl };

export function hookedSpot(turn: PromptCycle, busy?: string): TypingTarget {
  const { program, cwd } = turn.prompt;
  const place: Place = { kind: 'hooked', program, ...thisMachine(), cwd, busy, identity: `${turn.shellId} ${cwd}` };
  return { kind: 'hooked', place, turn };
}

/** Where a pane is when no hooked shell waits at its prompt. `behind` is what is known of a relay's far side. */
export function spotOf(
  observation: PaneObservation,
  turn: PromptCycle | undefined,
  behind: (relay: number) => ShellReport | undefined,
): TypingTarget {
  const { job, tree, cursorLine, folder } = observation;
  const shell =
    turn && !turn.isDeaf ? tree.find((found) => found.pid === turn.pid && isSameProgram(found, turn)) : undefined;
  const leader = job[0] ?? (tree[0] as Process);
  const isOwnWork =
    leader === shell || (leader.parent === shell?.pid && isSubshell(leader, shell) && !isPromptLike(observation));
  const isShell = isInteractiveShell(leader) && !isOwnWork;

  if (!isShell && !isOwnWork && (isRelay(leader) || isLoginPrompt(cursorLine))) {
    return remoteSpot(observation, leader, behind(leader.pid));
  }
  const repl = isShell ? undefined : findRepl(cursorLine, job);
  if (repl) {
    const busy = repl.prompt.test(cursorLine) ? undefined : `${repl.name} is in the middle of a statement`;
    const identity = `${leader.pid} ${repl.name}`;
    const place: Place = { kind: 'repl', program: repl.name, ...thisMachine(), cwd: folder, busy, identity };
    return { kind: 'repl', place, leader, repl };
  }
  const owner = isShell || leader === shell ? leader : (tree.find(({ pid }) => pid === leader.parent) ?? leader);
  if (shell && turn && (owner === shell || !isInteractiveShell(owner)))
    return hookedSpot(turn, whatRuns(observation, shell));

  const busy = isShell && job.length === 1 ? whyNoPrompt(observation) : whatRuns(observation, owner);
  const identity = `${owner.pid} ${owner.name} ${folder}`;
  const place: Place = { kind: 'hookless', program: owner.name, ...thisMachine(), cwd: folder, busy, identity };
  return { kind: 'hookless', place, leader: owner, observation };
}

function remoteSpot(observation: PaneObservation, leader: Process, known: ShellReport | undefined): TypingTarget {
  const { program = 'sh', user, host, cwd, pid } = known ?? {};
  const far = { remote: true, via: describeRelay(leader), user, host };
  const repl = findRepl(observation.cursorLine, undefined);
  if (repl) {
    const place: Place = {
      kind: 'repl',
      program: repl.name,
      ...far,
      identity: `${leader.pid} ${repl.name} ${observation.cursorLine.replace(/\d/g, '')}`,
    };
    return { kind: 'repl', place, leader, repl };
  }
  // Until the far side has said where it is, its prompt is all that would show a hop to another host.
  const identity = `${leader.pid} ${known ? `${pid} ${host} ${cwd}` : observation.cursorLine.replace(/\d+:\d+(?::\d+)?/g, '')}`;
  const place: Place = { kind: 'hookless', program, ...far, cwd, busy: whyNoPrompt(observation), identity };
  return { kind: 'hookless', place: { ...place, hasMarkedPrompt: known?.isMarked }, leader, observation };
}

/** Without options and their values, which can hold a password. */
function describeRelay({ name, args }: Process): string {
  const isValue = (index: number): boolean =>
    /^-[bcDEeFIiJLlmOopRSWw]$|^--(?:env|password|token)$/.test(args[index - 1] ?? '');
  const words = /^(?:sudo|doas|su)$/.test(name)
    ? args
    : args.filter((word, index) => !/^-|=/.test(word) && !isValue(index));
  return [name, ...words.slice(0, 3)].join(' ');
}

function whatRuns({ job, modes }: PaneObservation, shell: Process): string {
  if (modes.isCanonical && !modes.echoes) return 'a password prompt is waiting';
  const program = job.find(isEditor) ?? job.find(isPager) ?? job.find(({ name }) => name !== shell.name);
  return `${program?.name ?? 'a command'} is running`;
}

function whyNoPrompt({ cursorLine, isAlternate, modes }: PaneObservation): string | undefined {
  if (isAlternate) return 'a full-screen program is running';
  if (asksSecret(cursorLine) || (modes.isCanonical && !modes.echoes)) return 'a password prompt is waiting';
  if (isPagerLine(cursorLine)) return 'a pager is running';
  if (isContinuation(cursorLine)) return 'a continuation prompt is open';
  if (asksOutright(cursorLine) || /: ?$/.test(cursorLine)) return 'a question is waiting for an answer';
  if (cursorLine.trim() === '') return 'no prompt is showing';
  const isEmpty = /[ $#%>]$/.test(cursorLine) && !holdsTyping(cursorLine);
  return isEmpty ? undefined : 'the line is not an empty prompt';
}

/** A forked shell has its parent's arguments, and so looks interactive too. */
function isSubshell(child: Process, shell: Process): boolean {
  return child.name === shell.name && child.args.join() === shell.args.join();
}

function isPromptLike({ modes, job }: PaneObservation): boolean {
  return job.length === 1 && !modes.isCanonical && !modes.echoes;
}

function thisMachine(): Pick<Place, 'remote' | 'user' | 'host'> {
  return { remote: false, user: userName(), host: hostname() };
}
