import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { configFolder, homeFolder } from '../config/paths.js';
import { readUserFile } from '../config/user-file.js';
import type { Environment } from '../core/shell.js';

export const HOOKED_SHELLS = ['bash', 'zsh', 'fish'] as const;
export type HookedShell = (typeof HOOKED_SHELLS)[number];
export type Integration = HookedShell | 'tmux';

export function loginShell(environment: Environment): HookedShell | undefined {
  return HOOKED_SHELLS.find((shell) => shell === basename(environment.SHELL ?? ''));
}

/** Every file in which a program's line may stand. */
export function startFiles(program: Integration, environment: Environment): [string, ...string[]] {
  const home = homeFolder(environment);
  const configs = dirname(configFolder(environment));
  switch (program) {
    case 'bash':
      return [join(home, '.bashrc'), join(home, '.bash_profile')];
    case 'zsh':
      return [join(environment.ZDOTDIR || home, '.zshrc'), join(home, '.zshrc')];
    case 'fish':
      return [join(configs, 'fish/config.fish')];
    case 'tmux':
      return [join(home, '.tmux.conf'), join(configs, 'tmux/tmux.conf'), join(home, '.config/tmux/tmux.conf')];
  }
}

/** The one that a new line goes to. */
export function startFileOf(program: Integration, environment: Environment): string {
  const files = startFiles(program, environment);
  const [usual, profile] = files;
  if (program === 'tmux') return files.find((file) => existsSync(file)) ?? usual;
  if (program !== 'bash' || !profile) return usual;
  // tmux starts login shells, which read .bashrc only if the profile says so.
  return readUserFile(profile)?.includes('.bashrc') === false ? profile : usual;
}
