// Works out which server a file has, by looking at files. Nothing is run here, so it is safe in any project.
import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { homeFolder } from '../config/paths.js';
import type { Environment } from '../core/shell.js';
import { isWithin, selfAndAncestors } from '../system/paths.js';
import { isExecutable, trustedPath } from '../system/programs.js';
import { holdsHome, repositoryOf } from '../system/project.js';
import { type Language, languageOf, type ServerKind } from './languages.js';

export interface Project {
  /** With no link in it. */
  root: string;
  /** The shell's, so that a virtual environment holds. */
  environment: Environment;
}

export interface Launch {
  /** The same for the files that share a server. */
  key: string;
  language: Language;
  kind: ServerKind;
  file: string;
  root: string;
  /** Where the server works. */
  top: string;
  environment: Environment;
}

const OWN_PROGRAMS = ['node_modules/.bin', '.venv/bin', 'venv/bin'];
/** A server gets only these, and so no key. */
const INHERITED =
  /^(?:HOME|LANG|USER|XDG_(?:CACHE|CONFIG|DATA)_HOME|PYTHONPATH|PYENV_(?:ROOT|VERSION)|CGO_ENABLED|GO(?:ARCH|CACHE|ENV|FLAGS|MODCACHE|OS|PATH|ROOT))$/;
/** Left alone, servers fetch modules, toolchains, type packages and news of their own versions. */
const OFFLINE = {
  GOPROXY: 'off',
  GONOPROXY: 'none',
  GOSUMDB: 'off',
  GOTOOLCHAIN: 'local',
  npm_config_offline: 'true',
  npm_config_update_notifier: 'false',
  COREPACK_ENABLE_NETWORK: '0',
  PYRIGHT_PYTHON_IGNORE_WARNINGS: '1',
};

/** Undefined for a file with no server installed, and for one of another project, such as a clone inside this one. */
export function launchFor(path: string, project: Project): Launch | undefined {
  const language = languageOf(path);
  if (!language || !isWithin(path, project.root)) return undefined;
  const folders = [...selfAndAncestors(dirname(path))].filter((at) => isWithin(at, project.root));
  const isForeign = (at: string): boolean => at.endsWith('/node_modules') || existsSync(join(at, '.git'));
  return folders.slice(0, -1).some(isForeign) ? undefined : launchIn(folders, language, project);
}

/** `folders` run from the file's up to the root. The nearest program wins, and the project's own over the user's. */
export function launchIn(folders: string[], language: Language, { root, environment }: Project): Launch | undefined {
  const own = folders.flatMap((at) => OWN_PROGRAMS.map((name) => join(at, name))).filter((at) => existsSync(at));
  const active = (environment.PATH ?? '').split(delimiter).filter((at) => isWithin(at, root));
  const others = trustedPath(environment, root)
    .split(delimiter)
    .filter((at) => !isVenvOfProject(at, environment));
  const path = [...new Set([...own, ...active, ...others])];
  const [found] = path.flatMap((at) =>
    language.servers
      .map((kind) => ({ kind, file: join(at, kind.program) }))
      .filter(({ kind, file }) => isExecutable(file) && (kind.fits?.(file) ?? true)),
  );
  if (!found) return undefined;
  const marked = language.tops.map((names) => folders.find((at) => names.some((name) => existsSync(join(at, name)))));
  const top = marked.find(Boolean) ?? root;
  const venv = language.name === 'Python' ? path.find(isVenv) : undefined;
  return {
    ...found,
    key: [found.file, root, top, venv].join('\0'),
    language,
    root,
    top,
    environment: {
      ...Object.fromEntries(Object.entries(environment).filter(([name]) => INHERITED.test(name))),
      ...OFFLINE,
      ...(venv && { VIRTUAL_ENV: dirname(venv) }),
      // pyright from PyPI downloads a Node where it finds none.
      PATH: [...path, dirname(process.execPath)].join(delimiter),
    },
  };
}

const isVenv = (bin: string): boolean => existsSync(join(bin, '../pyvenv.cfg'));

/** One that was activated in another project stays on the PATH after a `cd`. */
function isVenvOfProject(bin: string, environment: Environment): boolean {
  if (!isVenv(bin)) return false;
  const owner = /\/\.?venv\/bin\/*$/.test(bin) ? dirname(dirname(bin)) : repositoryOf(bin);
  return owner !== undefined && !holdsHome(owner, homeFolder(environment));
}
