import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { textAt } from '../../system/names.js';
import { gitFoldersOf, repositoryOf } from '../../system/project.js';
import type { Call } from './call.js';
import { kernelPath } from './glob.js';
import { pathOf } from './site.js';

/** Settings whose value git runs, or that bring in more settings or hooks. */
const RUNS =
  /^(core\.(hookspath|fsmonitor|sshcommand|askpass|gitproxy|editor|pager)|sequence\.editor|pager\..+|init\.templatedir|include(if\..+)?\.path|diff\.external|credential\.(.+\.)?helper|gpg\.(.+\.)?program|filter\..+|.+\.(textconv|command|cmd|driver|uploadpack|receivepack))$/i;
/** Those of them that a command such as `git status` or `git diff` comes to. */
const RUNS_ON_READING = /^(core\.(fsmonitor|pager)|pager|include(if)?|diff|gpg|filter)(\.|$)/i;
const USUAL_PROGRAM =
  /^(n?vim?|nano|emacs|code|subl|hx|micro|less|more|cat|delta|true|false|store|cache|osxkeychain|manager|libsecret|git-lfs [a-z-]+|"?git-crypt"? [a-z]+)( (-[\w=-]+|%f))*$/;

export function namesProgram(key: string, value: string): boolean {
  if (/^alias\./i.test(key)) return /^\s*(!|-c)/.test(value);
  return RUNS.test(key) && !USUAL_PROGRAM.test(value);
}

/** A folder that was downloaded whole can bring its own `.git`, and with it a program that `git status` starts. */
export function repositoryRunsProgram({ leading, site }: Call): boolean {
  if (!site.facts) return false;
  return site.folders.some((start) => {
    const folder = leading.valuesOf('-C').reduce((at, word) => pathOf(word, site, at), start);
    const named = leading.valuesOf('--git-dir').map((word) => pathOf(word, site, folder));
    const top = repositoryOf(kernelPath(folder));
    // The folder itself may be a bare repository.
    return [...named, ...(existsSync(join(folder, 'HEAD')) ? [folder] : []), ...(top ? gitFoldersOf(top) : [])].some(
      (gitFolder) => runsOnReading(gitFolder, top ?? folder),
    );
  });
}

export function repositoryAtRunsProgram(top: string): boolean {
  return gitFoldersOf(top).some((gitFolder) => runsOnReading(gitFolder, top));
}

function runsOnReading(gitFolder: string, top: string): boolean {
  const settings = ['config', 'config.worktree'].flatMap((name) => settingsIn(textAt(join(gitFolder, name))));
  const hooks = settings.flatMap(([key, value]) => (/^core\.hookspath$/i.test(key) ? resolve(top, value) : []));
  return (
    settings.some(([key, value]) => RUNS_ON_READING.test(key) && namesProgram(key, value)) ||
    [join(gitFolder, 'hooks'), ...hooks].some((folder) => existsSync(join(folder, 'post-index-change')))
  );
}

function settingsIn(config: string): [key: string, value: string][] {
  let section = '';
  return [...config.matchAll(/^[\s\ufeff]*((?:\[.*?\][ \t]*)*)(?:([\w-]+)[ \t]*=(.*))?/gm)].flatMap(
    ([, headers, key, value]) => {
      if (headers) section = headers.replace(/^.*\[|"|\][ \t]*$/g, '').replace(/\s+/, '.');
      return key ? [[`${section}.${key}`, value?.trim() ?? '']] : [];
    },
  );
}
