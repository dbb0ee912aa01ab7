import { dirname, join } from 'node:path';
import { pathFolders } from '../../command/preflight/executables.js';
import { Visibility } from '../../command/risk/visibility.js';
import { homeFolder } from '../../config/paths.js';
import type { ShellFacts } from '../../core/shell.js';
import { holdsPackages } from '../../sandbox/view/packages.js';
import { realPath, statsAt } from '../../system/names.js';
import { isWithin, selfAndAncestors } from '../../system/paths.js';
import { holdsHome } from '../../system/project.js';

/** What shells, interpreters, git and the C library read by themselves. */
const READ_BY_PROGRAMS =
  /^\/etc\/(ld[.-]|locale|(localtime|timezone|passwd|group|nsswitch\.conf|mime\.types|gitconfig|gitattributes)$|(python[\d.]*|perl|ssl|pki|crypto-policies|selinux|terminfo|zsh)(\/|$))|\/\.config\/git(\/|$)/;
/** Beside a folder of programs. */
const PARTS_OF_SOFTWARE = ['lib', 'lib64', 'libexec', 'include', 'ssl', 'pyvenv.cfg'];

/** Tells the paths that a model may not see unasked. Installed software is open to it. */
export function outsideFor(facts: ShellFacts, shown: ReadonlySet<string>): (path: string) => boolean {
  const home = homeFolder(facts.environment);
  const visibility = new Visibility(facts.cwd, facts.environment);
  const software = pathFolders(facts)
    .map((folder) => realPath(folder) ?? folder)
    .filter((folder) => !holdsHome(folder, home))
    .flatMap((folder) => {
      const prefix = dirname(folder);
      return [folder, ...(holdsHome(prefix, home) ? [] : PARTS_OF_SOFTWARE.map((name) => join(prefix, name)))];
    });
  const open = [...shown, ...software];
  return (path) =>
    !READ_BY_PROGRAMS.test(path) &&
    !open.some((top) => isWithin(path, top)) &&
    ![...selfAndAncestors(path)].some((at) => holdsPackages(at, home)) &&
    visibility.whyHidden(path, statsAt(path)?.isDirectory() ? 'tree' : 'file') !== undefined;
}
