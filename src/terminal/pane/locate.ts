import { hostname } from 'node:os';
import type { Place } from '../../core/shell.js';
import { userName } from '../../system/user-name.js';
import { isSameProgram } from './hooks/tracker.js';
import type { Turn } from './hooks/turn.js';
import type { Whereabouts } from './run/wrapper.js';
import { holdsTyping } from './sight/private-lines.js';
import type { Process } from './sight/processes.js';
import { findRepl, isEditor, isInteractiveShell, isPager, isRelay, type Repl } from './sight/programs.js';
import { asksOutright, asksSecret, isContinuation, isLoginPrompt, isPagerLine } from './sight/prompts.js';
import type { Sight } from './sight/sight.js';

/** A place, with what is needed to type there. */
export type Spot =
  | { kind: 'hooked'; place: Place; turn: Turn }
  | { kind: 'hookless'; place: Place; leader: Process; sight: Sight }
  | { kind: 'repl'; place: Place; leader: Process; repl: Repl };

export function hookedSpot(turn: Turn, busy?: string): Spot {
  const { program, cwd } = turn.prompt;
  const place: Place = { kind: 'hooked', program, ...thisMachine(), cwd, busy, identity: `${turn.shellId} ${cwd}` };
  return { kind: 'hooked', place, turn };
}

/** Where a pane is when no hooked shell waits at its prompt. `behind` is what is known of a relay's far side. */
export function spotOf(sight: Sight, turn: Turn | undefined, behind: (relay: number) => Whereabouts | undefined): Spot {
  const { job, tree, cursorLine, folder } = sight;
  const shell =
    turn && !turn.isDeaf ? tree.find((found) => found.pid === turn.pid && isSameProgram(found, turn)) : undefined;
  const leader = job[0] ?? (tree[0] as Process);
  const isOwnWork =
    leader === shell || (leader.parent === shell?.pid && isSubshell(leader, shell) && !isPromptLike(sight));
  const isShell = isInteractiveShell(leader) && !isOwnWork;

  if (!isShell && !isOwnWork && (isRelay(leader) || isLoginPrompt(cursorLine))) {
    return remoteSpot(sight, leader, behind(leader.pid));
  }
  const repl = isShell ? undefined : findRepl(cursorLine, job);
  if (repl) {
    const busy = repl.prompt.test(cursorLine) ? undefined : `${repl.name} is in the middle of a statement`;
    const identity = `${leader.pid} ${repl.name}`;
    const place: Place = { kind: 'repl', program: repl.name, ...thisMachine(), cwd: folder, busy, identity };
    return { kind: 'repl', place, leader, repl };
  }
  const owner = isShell || leader === shell ? leader : (tree.find(({ pid }) => pid === leader.parent) ?? leader);
  if (shell && turn && (owner === shell || !isInteractiveShell(owner))) return hookedSpot(turn, whatRuns(sight, shell));

  const busy = isShell && job.length === 1 ? whyNoPrompt(sight) : whatRuns(sight, owner);
  const identity = `${owner.pid} ${owner.name} ${folder}`;
  const place: Place = { kind: 'hookless', program: owner.name, ...thisMachine(), cwd: folder, busy, identity };
  return { kind: 'hookless', place, leader: owner, sight };
}

function remoteSpot(sight: Sight, leader: Process, known: Whereabouts | undefined): Spot {
  const { program = 'sh', user, host, cwd, pid } = known ?? {};
  const far = { remote: true, via: describeRelay(leader), user, host };
  const repl = findRepl(sight.cursorLine, undefined);
  if (repl) {
    const place: Place = {
      kind: 'repl',
      program: repl.name,
      ...far,
      identity: `${leader.pid} ${repl.name} ${sight.cursorLine.replace(/\d/g, '')}`,
    };
    return { kind: 'repl', place, leader, repl };
  }
  // Until the far side has said where it is, its prompt is all that would show a hop to another host.
  const identity = `${leader.pid} ${known ? `${pid} ${host} ${cwd}` : sight.cursorLine.replace(/\d+:\d+(?::\d+)?/g, '')}`;
  const place: Place = { kind: 'hookless', program, ...far, cwd, busy: whyNoPrompt(sight), identity };
  return { kind: 'hookless', place, leader, sight };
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

function whatRuns({ job, modes }: Sight, shell: Process): string {
  if (modes.isCanonical && !modes.echoes) return 'a password prompt is waiting';
  const program = job.find(isEditor) ?? job.find(isPager) ?? job.find(({ name }) => name !== shell.name);
  return `${program?.name ?? 'a command'} is running`;
}

function whyNoPrompt({ cursorLine, isAlternate, modes }: Sight): string | undefined {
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

function isPromptLike({ modes, job }: Sight): boolean {
  return job.length === 1 && !modes.isCanonical && !modes.echoes;
}

function thisMachine(): Pick<Place, 'remote' | 'user' | 'host'> {
  return { remote: false, user: userName(), host: hostname() };
}
