import { readFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { cacheFolder, configFolder, dataFolder, homeFolder, stateFolder } from '../../config/paths.js';
import type { Environment } from '../../core/shell.js';
import type { ShellName } from './formats.js';

export interface HistoryPlace {
  source: ShellName | 'atuin';
  path: string;
}

const HISTFILE = /^[ \t]*(?:export +)?HISTFILE=([^\s;#]+)/gm;
const ATUIN_DATABASE = /^[ \t]*db_path *= *["']([^"'\n]+)/gm;
const VARIABLE = /\$(\w+)|\$\{(\w+)(?::?-([^}]*))?\}/g;

/** Where each program may keep its history. Most of these do not exist. */
export function historyPlaces(environment: Environment): HistoryPlace[] {
  const home = homeFolder(environment);
  const [config, data, state, cache] = [configFolder, dataFolder, stateFolder, cacheFolder].map((folderOf) =>
    dirname(folderOf(environment)),
  ) as [string, string, string, string];
  const { ZDOTDIR: zsh = home, HISTFILE: exported, ATUIN_HOME: atuin = join(home, '.atuin') } = environment;
  const xdg = { XDG_CONFIG_HOME: config, XDG_DATA_HOME: data, XDG_STATE_HOME: state, XDG_CACHE_HOME: cache };
  const namedIn = (pattern: RegExp, ...files: string[]): string[] =>
    files.flatMap((file) => pathsNamedIn(file, pattern, { ...xdg, ...environment, HOME: home }));
  const inXdg = (shell: string): string[] => [state, data, cache, config].map((top) => join(top, shell, 'history'));
  const paths = {
    bash: [
      join(home, '.bash_history'),
      ...inXdg('bash'),
      ...namedIn(HISTFILE, ...['.bashrc', '.bash_profile'].map((name) => join(home, name))),
    ],
    zsh: [
      ...[home, zsh].flatMap((top) => ['.zsh_history', '.zhistory', '.histfile'].map((name) => join(top, name))),
      ...inXdg('zsh'),
      ...namedIn(HISTFILE, join(home, '.zshenv'), join(zsh, '.zshrc')),
    ],
    fish: [join(data, 'fish', `${environment.fish_history || 'fish'}_history`)],
    atuin: [
      ...[join(data, 'atuin'), join(atuin, 'data')].map((folder) => join(folder, 'history.db')),
      ...(environment.ATUIN_DB_PATH ? [environment.ATUIN_DB_PATH] : []),
      ...[environment.ATUIN_CONFIG_DIR ?? join(config, 'atuin'), atuin].flatMap((folder) =>
        namedIn(ATUIN_DATABASE, join(folder, 'config.toml')),
      ),
    ],
  };
  const places = Object.entries(paths).flatMap(([source, all]) =>
    all.map((path) => ({ source, path }) as HistoryPlace),
  );
  if (exported) places.push({ source: shellOf(exported, environment), path: exported });
  return places.filter(({ path }, at) => isAbsolute(path) && places.findIndex((other) => other.path === path) === at);
}

/** `HISTFILE` is seldom exported, so it is looked for where it is set. Nothing of the file is run. */
function pathsNamedIn(file: string, pattern: RegExp, variables: Environment): string[] {
  const expand = (text: string): string =>
    text.replace(VARIABLE, (_, bare, braced, fallback = '') => variables[bare ?? braced] || expand(fallback));
  try {
    return [...readFileSync(file, 'utf8').matchAll(pattern)].map(([, value = '']) =>
      expand(value.replace(/["']/g, '').replace(/^~/, '$HOME')),
    );
  } catch {
    return [];
  }
}

function shellOf(path: string, { SHELL = '' }: Environment): ShellName {
  return /zsh|zhist/.test(/bash|zsh|zhist/.test(basename(path)) ? basename(path) : basename(SHELL)) ? 'zsh' : 'bash';
}
