import { basename } from 'node:path';
import { shippedFile } from '../../config/paths.js';
import type { Environment } from '../../core/shell.js';
import { quoteFish, quotePosix } from '../subprocess/quoting.js';
import type { Command } from './commands.js';

/** Each line also names this Node, since the PATH may lack it later. Each is silent if panemate has been removed. */
export const LOADING_LINES = {
  bash: (): string => posixLine('shell/panemate.bash'),
  zsh: (): string => posixLine('shell/panemate.zsh'),
  fish(): string {
    const file = quoteFish(shippedFile('shell/panemate.fish'));
    return `if test -r ${file}; set -gu _panemate_node ${quoteFish(process.execPath)}; source ${file}; end`;
  },
  // tmux reads quotes as sh does.
  tmux: (): string =>
    keyCommands()
      .map((command) => command.map(quotePosix).join(' '))
      .join(' ; '),
};

export function keyCommands(): Command[] {
  return [
    ['set-option', '-g', '@panemate_node', process.execPath],
    // source-file takes a pattern.
    ['source-file', '-q', shippedFile('tmux.conf').replace(/[\\*?[]/g, '\\$&')],
  ];
}

/** The user's shell, reading their own start-up files and then the hooks. */
export function hookedShellCommand(environment: Environment): string[] {
  const shell = environment.SHELL || '/bin/sh';
  const withNode = ['/usr/bin/env', `_panemate_node=${process.execPath}`];
  switch (basename(shell)) {
    case 'bash':
      return [...withNode, shell, '--rcfile', shippedFile('shell/start/rc.bash')];
    case 'zsh': {
      const usersFolder = environment.ZDOTDIR ? [`_panemate_zdotdir=${environment.ZDOTDIR}`] : [];
      return [...withNode, ...usersFolder, `ZDOTDIR=${shippedFile('shell/start/zsh')}`, shell];
    }
    case 'fish':
      return [shell, '--init-command', LOADING_LINES.fish()];
    default:
      return [shell, '-i'];
  }
}

function posixLine(hooks: string): string {
  const file = quotePosix(shippedFile(hooks));
  return `if [ -r ${file} ]; then _panemate_node=${quotePosix(process.execPath)}; . ${file}; fi`;
}
