import { resolve } from 'node:path';
import type { ShellFacts } from '../../core/shell.js';
import { textAt } from '../../system/names.js';
import type { SimpleCommand } from '../syntax/command.js';
import { namesIn } from '../syntax/flags.js';
import { MAX_LENGTH, parseCommandLine } from '../syntax/parse.js';
import { SHELLS } from '../syntax/wrapper-table.js';
import { literalPath } from './executables.js';
import { fishAsBash } from './fish.js';

/** `errexit` ends the shell later, and `exit` and `exec` at once. */
export type ChangeKind = 'setting' | 'errexit' | 'exit' | 'exec';

/** What a line does to the shell itself, other than to its folder and variables. */
export interface ShellChange {
  kind: ChangeKind;
  /** Such as `set -e`. */
  text: string;
  /** The sourced file that holds it. */
  file?: string;
}

export interface ShellUse {
  changes: ShellChange[];
  /** The line is there for more than those changes. */
  hasSteps: boolean;
  /** It may set the folder or an export, which should last. */
  hasResult: boolean;
  /** It puts a fresh shell in place of this one, as after an edit of a start-up file. */
  restarts: boolean;
  isUnderstood: boolean;
}

/** For each builtin, the arguments with which it changes the shell and does not just show it. */
const SETTINGS: Readonly<Record<string, RegExp>> = {
  set: /^(?![-+]o$|--|[-+]A )[-+]/,
  setopt: /./,
  unsetopt: /./,
  shopt: /^(?:-\w+ )*-\w*[su].* \w/,
  emulate: /^(?!.* -c )./,
  trap: /^(?!-[lp]\b)./,
  umask: /(?:^| )[^-]/,
  ulimit: /(?:^| )[^-]/,
  limit: /^(?:-\w+ )?[^-]\S* ./,
  unlimit: /^/,
  enable: /^(?:-\w+ )*[^-]/,
  disable: /^(?:-\w+ )*[^-]/,
  readonly: /^(?!-p$)./,
  declare: /^(?:-\w+ )*-\w*r\w* ./,
  typeset: /^(?:-\w+ )*-\w*r\w* ./,
};
const FISH_SETTINGS = new Set(namesIn('trap umask ulimit'));
const FISH_HANDLER = /\bfunction [^;\n]*? (?:--on-[\w-]+|-[evjps])[ =]\S+/;
const ERREXIT = /^set (?:\S+ )*(?:-[a-zA-Z]*e|-\w*o err_?exit)|^(?:setopt|shopt) (?:\S+ )*err_?exit/i;
/** These change how every later line is read, or log the user out. */
const VARIABLES = /^(?:IFS|GLOBIGNORE|POSIXLY_CORRECT|TMOUT)$/;
const DECLARES = new Set(namesIn('export declare typeset'));
const SOURCES = new Set(namesIn('source .'));
const LEAVES_RESULT = new Set([...DECLARES, ...SOURCES, ...namesIn('cd chdir pushd popd unset eval')]);
const MAX_SOURCE_DEPTH = 2;

/** Runs nothing. With `facts`, the files that the line sources are read too. */
export function shellUseOf(command: string, program: string, facts?: ShellFacts): ShellUse {
  const isFish = program === 'fish';
  const line = parseCommandLine(isFish ? fishAsBash(command) : command, isFish ? undefined : facts?.aliases);
  const inShell = line.commands.filter((one) => runsInShell(one, program));
  const own = inShell.flatMap((one) => changeBy(one, program) ?? []);
  const handler = isFish && FISH_HANDLER.exec(command)?.[0];
  if (handler) own.push({ kind: 'setting', text: handler });
  const traps = program === 'zsh' ? line.functions.filter((name) => /^TRAP[A-Z]/.test(name)) : [];
  own.push(...traps.map((name): ShellChange => ({ kind: 'setting', text: `${name}()` })));

  const isSetting = (one: SimpleCommand): boolean =>
    inShell.includes(one)
      ? one.wraps || (traps.length > 0 && one.context.inFunction) || changeBy(one, program) !== undefined
      : one.context.wrappers[0]?.program === 'trap';
  const steps = line.commands.filter((one) => !isSetting(one));
  const setsResult = ({ name, program = '', assignments }: SimpleCommand): boolean =>
    name ? LEAVES_RESULT.has(program) || !!facts?.functions.has(program) : assignments.some(isExported);
  const isExported = ({ name }: { name: string }): boolean => !facts || name in facts.environment;
  return {
    changes: [...withoutUndone(own), ...(facts ? sourcedBy(inShell, facts, 0) : [])],
    hasSteps: steps.some(({ program = '' }) => own.length > 0 || !LEAVES_RESULT.has(program)),
    hasResult: inShell.some((one) => steps.includes(one) && setsResult(one)),
    restarts: line.commands.some(isRestart),
    isUnderstood: line.errors.length === 0,
  };
}

function runsInShell({ context }: SimpleCommand, program: string): boolean {
  const { subshells, input, captured, background, wrappers } = context;
  const isLastStage = subshells.length === 1 && input.pipedFrom.length > 0 && !captured && !background;
  return subshells.length === 0 || (/^(?:zsh|fish|ksh)$/.test(program) && isLastStage && wrappers.length === 0);
}

function isRestart({ name, program = '', args, context }: SimpleCommand): boolean {
  const isShell = SHELLS.has(program) || /^\$\{?(?:SHELL|0)\b/.test(name?.text ?? '');
  const hasScript = args.some(({ text }) => !/^-(?:-login|[il]+)$/.test(text));
  return isShell && !hasScript && context.wrappers.at(-1)?.program === 'exec';
}

function changeBy(command: SimpleCommand, shell: string): ShellChange | undefined {
  const { name, program = '', args, assignments, redirects, wraps } = command;
  const words = args.map(({ text }) => text).join(' ');
  const text = `${program} ${words}`.trim();
  if (/^(?:exit|logout|bye)$/.test(program)) return { kind: 'exit', text };
  if (program === 'exec') {
    if (wraps) return { kind: 'exec', text: program };
    const moved = redirects.map(({ descriptor = '', operator, target }) => `${descriptor}${operator}${target.text}`);
    return moved.length > 0 ? { kind: 'setting', text: `exec ${moved.join(' ')}` } : undefined;
  }
  if (shell === 'fish' && !FISH_SETTINGS.has(program)) return undefined;
  if (Object.hasOwn(SETTINGS, program) && SETTINGS[program]?.test(words)) {
    return {
      kind: ERREXIT.test(text) ? 'errexit' : 'setting',
      text: program === 'trap' && wraps ? `trap … ${words}` : text,
    };
  }
  const declared = DECLARES.has(program) ? args.map((word) => word.text.split('=')[0] ?? '') : [];
  const variable = (name ? declared : assignments.map((one) => one.name)).find(
    (one) => VARIABLES.test(one) || (shell === 'zsh' && one === 'options'),
  );
  return variable ? { kind: 'setting', text: `${variable}=…` } : undefined;
}

/** In `set -a; . ./.env; set +a` nothing stays. With `set -e`, the shell might not live to see the end. */
function withoutUndone(changes: ShellChange[]): ShellChange[] {
  const left: ShellChange[] = [];
  for (const change of changes) {
    const opening = change.text.replace(/^set \+/, 'set -');
    const at = left.findIndex(({ kind, text }) => kind === 'setting' && text === opening && text !== change.text);
    if (at < 0) left.push(change);
    else left.splice(at, 1);
  }
  return left;
}

/** A file's functions are not called by sourcing it, and an `exit` in a branch guards against misuse. */
function sourcedBy(commands: SimpleCommand[], facts: ShellFacts, depth: number): ShellChange[] {
  let { cwd } = facts;
  return commands.flatMap(({ program = '', args: [word] }) => {
    const path = word && literalPath(word, facts);
    if (path && program === 'cd') cwd = resolve(cwd, path);
    if (!path || !SOURCES.has(program) || depth >= MAX_SOURCE_DEPTH) return [];
    const script = textAt(resolve(cwd, path), MAX_LENGTH);
    const inShell = parseCommandLine(facts.program === 'fish' ? fishAsBash(script) : script).commands.filter(
      (one) => runsInShell(one, facts.program) && !one.context.inFunction,
    );
    const own = inShell.flatMap((one) => {
      const change = changeBy(one, facts.program);
      return change && !(change.kind === 'exit' && one.context.conditional) ? change : [];
    });
    const changes = [...withoutUndone(own), ...sourcedBy(inShell, { ...facts, cwd }, depth + 1)];
    return changes.map((change) => ({ ...change, file: word.text }));
  });
}
