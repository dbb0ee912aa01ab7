import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { configFolder, homeFolder } from '../config/paths.js';
import type { Environment } from '../core/shell.js';
import { outputOfSync } from '../system/run.js';
import { LOADING_LINES } from '../terminal/copilot-pane/loading.js';
import { bashFileOf, bashGap } from './bash-files.js';
import { type LineState, stateOfLine } from './marked-line.js';

export const HOOKED_SHELLS = ['bash', 'zsh', 'fish'] as const;
export type HookedShell = (typeof HOOKED_SHELLS)[number];
export type Integration = HookedShell | 'tmux';

export function loginShell(environment: Environment): HookedShell | undefined {
  return HOOKED_SHELLS.find((shell) => shell === basename(environment.SHELL ?? ''));
}

/** The files of a program in which its line takes effect. */
export function startFiles(program: Integration, environment: Environment): [string, ...string[]] {
  const home = homeFolder(environment);
  const configs = dirname(configFolder(environment));
  switch (program) {
    case 'bash':
      return [join(home, '.bashrc'), join(home, '.bash_profile'), join(home, '.bash_login')];
    case 'zsh':
      return [join(environment.ZDOTDIR || askZshFolder(environment) || home, '.zshrc')];
    case 'fish':
      return [join(configs, 'fish/config.fish')];
    case 'tmux':
      return [join(home, '.tmux.conf'), join(configs, 'tmux/tmux.conf'), join(home, '.config/tmux/tmux.conf')];
  }
}

/** With those that were in use before `ZDOTDIR` or `XDG_CONFIG_HOME` was set. */
export function everyStartFile(environment: Environment): Set<string> {
  const former = ['.zshrc', '.config/fish/config.fish'].map((name) => join(homeFolder(environment), name));
  const programs = [...HOOKED_SHELLS, 'tmux' as const];
  return new Set([...programs.flatMap((program) => startFiles(program, environment)), ...former]);
}

/** The one that a new line goes to. */
export function startFileOf(program: Integration, environment: Environment): string {
  if (program === 'bash') return bashFileOf(homeFolder(environment));
  const files = startFiles(program, environment);
  return files.find((file) => existsSync(file)) ?? files[0];
}

/** The program's files that load panemate. */
export function findLines(program: Integration, environment: Environment): { path: string; state: LineState }[] {
  const line = LOADING_LINES[program]();
  return startFiles(program, environment)
    .map((path) => ({ path, state: stateOfLine(path, line) }))
    .filter(({ state }) => state !== 'absent');
}

/** Why some starts of the program miss a line that is in place, and the cure. */
export function gapOf(program: Integration, environment: Environment): string | undefined {
  if (program !== 'bash') return undefined;
  const holders = findLines(program, environment).map(({ path }) => path);
  return bashGap(homeFolder(environment), holders);
}

/** .zshenv often sets ZDOTDIR without exporting it, and another shell never sees it. */
function askZshFolder(environment: Environment): string | undefined {
  const script = 'print -rn -- $\'\\n\'"$ZDOTDIR"';
  const folder = outputOfSync('zsh', ['-c', script], environment)?.split('\n').at(-1);
  return folder && isAbsolute(folder) ? folder : undefined;
}
