import { Failure, messageOf } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';
import { isBefore } from '../../core/version.js';
import { startOnTerminal } from '../../system/user-command.js';
import { findObstacle, findRecords, promptNote } from '../../terminal/pane/hooks/records.js';
import { ancestors, processTree } from '../../terminal/pane/observe/processes.js';
import { isInteractiveShell } from '../../terminal/pane/observe/programs.js';
import { quotePosix } from '../../terminal/subprocess/quoting.js';
import { Tmux } from '../../terminal/tmux.js';
import { assertSupported, tmuxVersion } from '../../terminal/tmux-version.js';
import { findLines, gapOf, HOOKED_SHELLS, type HookedShell } from '../start-files.js';
import { OTHER_KEY, rivalBinding } from '../tmux-key.js';
import { type Check, type CheckResult, check, failed, ok, warning } from './check.js';
import { tryCommand } from './scratch-pane.js';

const OLDEST_NODE = '20.20';
const OLDEST_SHELLS: Partial<Record<HookedShell, string>> = { bash: '4.4', fish: '3.3' };
const WITHOUT_HOOKS =
  'Change that if you may, and start a new shell. Until then commands still run, but panemate sees only the screen.';

export async function checkTerminal(environment: Environment): Promise<Check[]> {
  const tmux = new Tmux(environment);
  const version = await check('tmux', () => lookAtTmux(tmux));
  return Promise.all([
    check('node', () => judgeNode(process.versions.node)),
    version,
    ...(version.status === 'ok' ? [check('commands', () => tryCommand(tmux))] : []),
    check('tmux key', () => lookAtKey(environment)),
    check('hooks', () => lookAtHooks(environment)),
    check('terminal', lookAtPty),
  ]);
}

export function judgeNode(version: string): CheckResult {
  return isBefore(version, OLDEST_NODE) ? failed(version, `Install Node ${OLDEST_NODE} or later.`) : ok(version);
}

async function lookAtTmux(tmux: Tmux): Promise<CheckResult> {
  const version = await tmuxVersion(tmux);
  assertSupported(version);
  return ok(version);
}

async function lookAtPty(): Promise<CheckResult> {
  try {
    const pty = await startOnTerminal(['-c', 'test -t 0'], {}, [80, 24]);
    const { exitCode } = await new Promise<{ exitCode: number }>((resolve) => pty.onExit(resolve));
    if (exitCode !== 0) throw new Error(`exit status ${exitCode}`);
    return ok('commands outside tmux get one');
  } catch (error) {
    const { problem = messageOf(error).split('\n')[0], cure } = error instanceof Failure ? error : {};
    return warning(
      `commands outside tmux get none, so their prompts and editors fail: ${problem}`,
      cure ?? 'Install make, a C++ compiler and Python, and then panemate again, so that node-pty is built.',
    );
  }
}

async function lookAtKey(environment: Environment): Promise<CheckResult> {
  const [line] = findLines('tmux', environment);
  const setUp = 'Run `panemate setup --no-model --no-shell`.';
  if (line?.state === 'outdated') return warning(`${line.path} names another panemate or Node`, setUp);
  if (!environment.TMUX) return line ? ok(`in ${line.path}`) : warning('not in your tmux config', setUp);
  const bindings = await new Tmux(environment).run(['list-keys']);
  const [, table, key] = /-T (\S+) +(\S+) .*panemate_folder/.exec(bindings) ?? [];
  if (key) return ok(table === 'root' ? key : `${table} ${key}`);
  const rival = await rivalBinding(environment);
  if (rival) return warning(`prefix a runs \`${rival}\``, `That key is yours. ${OTHER_KEY}`);
  return warning('not bound on this server', line ? `Run \`tmux source-file ${quotePosix(line.path)}\`.` : setUp);
}

/** The nearest interactive shell counts: one further out may have hooks that this one lacks. */
async function lookAtHooks(environment: Environment): Promise<CheckResult> {
  for (const pid of await ancestors()) {
    const prompt = findRecords(pid, environment).findLast(({ kind }) => kind === 'prompt');
    if (prompt) return ok(`loaded in this ${promptNote(prompt).program}`);
    const [parent] = await processTree(pid);
    if (!parent || !isInteractiveShell(parent)) continue;
    const shell = HOOKED_SHELLS.find((name) => name === parent.name);
    if (!shell) return warning(`there are none for ${parent.name}`, `Use one of ${HOOKED_SHELLS.join(', ')}.`);
    const obstacle = findObstacle(pid, environment);
    if (obstacle) return warning(`off in this ${shell}, since ${obstacle}`, WITHOUT_HOOKS);
    return failed(`not loaded in this ${shell}`, cureForHooks(shell, environment));
  }
  return warning('not checked, since no interactive shell started this', 'Run `panemate doctor` at your prompt.');
}

export function cureForHooks(shell: HookedShell, environment: Environment): string {
  const [line] = findLines(shell, environment);
  if (!line || line.state === 'outdated')
    return `Run \`panemate setup --no-model --shell ${shell}\`, and start a new ${shell}.`;
  const gap = gapOf(shell, environment);
  if (gap) return `${gap} Then start a new ${shell}.`;
  const oldest = OLDEST_SHELLS[shell];
  const needs = oldest ? ` The hooks need ${shell} ${oldest} or later.` : '';
  return `Start a new ${shell}. If that does not help, see that nothing in ${line.path} returns or execs before panemate's line.${needs}`;
}
