import type { Environment } from '../../core/shell.js';
import { findRecords, promptNote } from '../../terminal/pane/hooks/records.js';
import { ancestors, processTree } from '../../terminal/pane/sight/processes.js';
import { isInteractiveShell } from '../../terminal/pane/sight/programs.js';
import { Tmux } from '../../terminal/tmux.js';
import { stateOfLine } from '../marked-line.js';
import { HOOKED_SHELLS, type Integration, startFiles } from '../start-files.js';
import { type Check, check, type Finding, failed, ok, warning } from './check.js';

const OLDEST = { node: '20.20', tmux: '3.3' };

export function checkTerminal(environment: Environment): Promise<Check[]> {
  return Promise.all([
    check('node', () => judgeNode(process.versions.node)),
    check('tmux', async () => judgeTmux(await new Tmux(environment).run(['-V']))),
    check('tmux key', () => lookAtKey(environment)),
    check('hooks', () => lookAtHooks(environment)),
  ]);
}

export function judgeNode(version: string): Finding {
  return isBefore(version, OLDEST.node) ? failed(version, `Install Node ${OLDEST.node} or later.`) : ok(version);
}

export function judgeTmux(printed: string): Finding {
  const version = printed.replace(/^tmux /, '');
  const isOld = /^\d/.test(version) && isBefore(version, OLDEST.tmux);
  return isOld
    ? warning(`${version} is older than any that is tested`, `Install tmux ${OLDEST.tmux} or later.`)
    : ok(version);
}

async function lookAtKey(environment: Environment): Promise<Finding> {
  const file = fileThatLoads('tmux', environment);
  if (!environment.TMUX) return file ? ok(`in ${file}`) : warning('not in your tmux config', 'Run `panemate setup`.');
  const bindings = await new Tmux(environment).run(['list-keys']);
  const [, table, key] = /-T (\S+) +(\S+) .*panemate_folder/.exec(bindings) ?? [];
  if (key) return ok(table === 'root' ? key : `${table} ${key}`);
  return warning('not bound on this server', file ? `Run \`tmux source-file ${file}\`.` : 'Run `panemate setup`.');
}

/** The nearest interactive shell counts: one further out may have hooks that this one lacks. */
async function lookAtHooks(environment: Environment): Promise<Finding> {
  for (const pid of await ancestors()) {
    const prompt = findRecords(pid, environment).findLast(({ kind }) => kind === 'prompt');
    if (prompt) return ok(`loaded in this ${promptNote(prompt).program}`);
    const [parent] = await processTree(pid);
    if (!parent || !isInteractiveShell(parent)) continue;
    const shell = HOOKED_SHELLS.find((name) => name === parent.name);
    if (!shell) return warning(`there are none for ${parent.name}`, `Use one of ${HOOKED_SHELLS.join(', ')}.`);
    const file = fileThatLoads(shell, environment);
    const needs = shell === 'bash' ? ' They need bash 4.4 or later.' : '';
    const cure = file
      ? `Start a new ${shell}, and make panemate's line the last in ${file}.`
      : `Run \`panemate setup --shell ${shell}\`.`;
    return failed(`not loaded in this ${shell}`, cure + needs);
  }
  return warning('not checked, since no interactive shell started this', 'Run `panemate doctor` at your prompt.');
}

function fileThatLoads(program: Integration, environment: Environment): string | undefined {
  return startFiles(program, environment).find((path) => stateOfLine(path, '') !== 'absent');
}

function isBefore(version: string, other: string): boolean {
  return version.localeCompare(other, 'en', { numeric: true }) < 0;
}
