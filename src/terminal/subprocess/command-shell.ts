import { basename, isAbsolute } from 'node:path';
import type { Environment } from '../../core/shell.js';
import { isExecutable } from '../../system/programs.js';
import { saveExports } from './exports-file.js';
import type { MarkReader } from './marks.js';
import { quoteFish, quotePosix } from './quoting.js';

/** No start-up file is read: it could define a function that changes what an approved command means. */
const FLAGS = { bash: ['--norc'], zsh: ['-f'], fish: ['--no-config'], sh: [] };
const LOADS_CODE = /^(?:BASH_ENV|ENV|BASH_FUNC_.*)$/;
const NO_PAGERS = Object.fromEntries(
  ['PAGER', 'GIT_PAGER', 'MANPAGER', 'SYSTEMD_PAGER', 'GH_PAGER', 'AWS_PAGER', 'BAT_PAGER', 'PSQL_PAGER'].map(
    (name) => [name, 'cat'],
  ),
);

export interface CommandShell {
  program: keyof typeof FLAGS;
  path: string;
}

export interface Folders {
  current: string;
  /** Where `cd -` leads. */
  previous: string;
}

/** The user's own shell where its syntax is known, and else sh. */
export function chooseShell({ SHELL: path = '' }: Environment): CommandShell {
  const program = basename(path);
  return isKnown(program) && isAbsolute(path) && isExecutable(path)
    ? { program, path }
    : { program: 'sh', path: '/bin/sh' };
}

export function commandEnvironment(environment: Environment): Record<string, string> {
  const kept = Object.entries(environment).flatMap(([name, value]) =>
    value === undefined || LOADS_CODE.test(name) ? [] : [[name, value]],
  );
  return { ...Object.fromEntries(kept), ...NO_PAGERS };
}

/** The arguments with which `shell` enters the folder, runs the command and reports its last folder and exports. */
export function shellArguments(
  shell: CommandShell,
  command: string,
  folders: Folders,
  marks: MarkReader,
  exportsFile?: string,
): string[] {
  const quote = shell.program === 'fish' ? quoteFish : quotePosix;
  const enter = `cd ${quote(folders.previous)} 2>/dev/null; cd ${quote(folders.current)} || exit`;
  const reportFolder = `test -d "$PWD" && ${marks.print('cwd', '"$PWD"')} || ${marks.print('gone', '"$PWD"')}`;
  const report = exportsFile ? `${reportFolder}; ${saveExports(quote(exportsFile))}` : reportFolder;
  // The space keeps a leading dash from being a flag of eval.
  const run = `eval ${quote(` ${command}`)}`;
  // Descriptor 9 outlasts an `exec >file`, and the closed stderr hides these steps from a `set -x`.
  const steps =
    shell.program === 'fish'
      ? [enter, run, 'set __panemate_status $status', report, 'exit $__panemate_status']
      : [enter, 'exec 9>&1', `${run} 9>&-`, `{ set -- $?; ${report}; exit "$1"; } >&9 2>/dev/null`];
  return [...FLAGS[shell.program], '-c', steps.join('; ')];
}

function isKnown(program: string): program is CommandShell['program'] {
  return Object.hasOwn(FLAGS, program);
}
