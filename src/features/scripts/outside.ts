import { basename, dirname } from 'node:path';
import { pathFolders } from '../../command/preflight/executables.js';
import { Visibility } from '../../command/risk/visibility.js';
import { homeFolder } from '../../config/paths.js';
import type { ShellFacts } from '../../core/shell.js';
import { holdsPackages } from '../../sandbox/view/packages.js';
import { statsAt } from '../../system/names.js';
import { isWithin, selfAndAncestors } from '../../system/paths.js';
import { holdsHome } from '../../system/project.js';

/** An interpreter looks into these by itself, as it does into the dot folders of a home. */
const SYSTEM = /^\/(?:private\/)?(?:run|var|etc|usr|opt|tmp)$|^\/(?:run|etc|usr|opt)\//;

/** Of the paths that a script reached, those that a model may not see unasked. Installed software is open to it. */
export function outsideOf(reached: string[], code: string, facts: ShellFacts, shown: ReadonlySet<string>): string[] {
  const home = homeFolder(facts.environment);
  const visibility = new Visibility(facts.cwd, facts.environment);
  const prefixes = pathFolders(facts).map((folder) => (holdsHome(dirname(folder), home) ? folder : dirname(folder)));
  const isOpen = (path: string): boolean =>
    !visibility.whyHidden(path, statsAt(path)?.isDirectory() ? 'tree' : 'file') ||
    [...shown, ...prefixes.filter((prefix) => !holdsHome(prefix, home))].some((top) => isWithin(path, top)) ||
    [...selfAndAncestors(path)].some((at) => holdsPackages(at, home));
  const isInPassing = (path: string): boolean =>
    (SYSTEM.test(path) || path.startsWith(`${home}/.`)) && !code.includes(basename(path));
  return [...new Set(reached)].filter((path) => statsAt(path) && !isOpen(path) && !isInPassing(path));
}
