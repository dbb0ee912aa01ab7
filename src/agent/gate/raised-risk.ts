import { dirname } from 'node:path';
import { BUILD_FOLDERS } from '../../command/risk/build-folders.js';
import { guardOnFile } from '../../command/risk/writes.js';
import { homeFolder } from '../../config/paths.js';
import type { Risk } from '../../core/approval.js';
import { counted } from '../../core/quantities.js';
import type { FileChange } from '../../core/rehearsal.js';
import type { ShellFacts } from '../../core/shell.js';
import { briefPath, isWithin } from '../../system/paths.js';
import { gitFolderOf } from '../../undo/git.js';
import { leavesOf } from './change-list.js';

export interface Raise {
  risk: Risk;
  reason: string;
}

const MANY_FILES = 10;
const MAX_GUARDS_CHECKED = 500;
const BUILT_FILE = /\.(o|a|d|so|obj|class|py[co]|tmp)$/;
const VERBS = { created: 'creates', changed: 'changes', deleted: 'deletes' };

/**
 * The rating that the line would have had, if its text had shown what it did. Undefined when that is no higher.
 * `isOpen` when it runs code that the rules could not read.
 */
export function raisedRisk(risk: Risk, changes: FileChange[], isOpen: boolean, facts: ShellFacts): Raise | undefined {
  if (risk === 'danger') return undefined;
  const name = (path: string): string => briefPath(path, facts.cwd, homeFolder(facts.environment));
  const lasting = changes.filter(({ path }) => !isRemade(path, facts.cwd));
  const reason = guardedWrite(lasting, facts, name) || (isOpen && massDeletion(lasting, name));
  if (reason) return { risk: 'danger', reason };
  const [first] = leavesOf(lasting);
  return risk === 'read' && first ? { risk: 'change', reason: `${VERBS[first.kind]} ${name(first.path)}` } : undefined;
}

/** Caches, packages and what a build makes. The shell's own folder may have any name. */
function isRemade(path: string, cwd: string): boolean {
  const folders = path.split('/');
  const shared = cwd.split('/').findIndex((name, index) => name !== folders[index]);
  const own = folders.slice(shared < 0 ? cwd.split('/').length : shared);
  return BUILT_FILE.test(path) || own.some((name) => BUILD_FOLDERS.has(name) || name === 'site-packages');
}

function guardedWrite(changes: FileChange[], facts: ShellFacts, name: (path: string) => string): string | undefined {
  const created = new Set(changes.flatMap(({ path, kind }) => (kind === 'created' ? path : [])));
  const suspects = changes.filter(({ path }) => {
    const repository = gitFolderOf(path);
    // git writes its own settings for many a plain task, such as a new branch.
    if (repository)
      return !created.has(repository) && path.startsWith(`${repository}/hooks/`) && !path.endsWith('.sample');
    if (!isWithin(path, facts.cwd)) return true;
    // What is unpacked or made from a template, in a new folder, is nobody's start-up file.
    const [top = ''] = path.slice(facts.cwd.length + 1).split('/');
    return path.includes('/.') && (top.startsWith('.') || !created.has(`${facts.cwd}/${top}`));
  });
  for (const { path, kind } of suspects.slice(0, MAX_GUARDS_CHECKED)) {
    const guard = guardOnFile(path, facts.environment);
    if (guard) return `${VERBS[kind]} ${name(path)}, which is ${guard}`;
  }
  return undefined;
}

/** As `rm -r` or `rm *` would. A file that is moved or packed leaves another in its place. */
function massDeletion(changes: FileChange[], name: (path: string) => string): string | undefined {
  const leaves = leavesOf(changes);
  const deleted = leaves.filter(({ kind }) => kind === 'deleted');
  const lost = deleted.length - leaves.filter(({ kind }) => kind === 'created').length;
  if (lost <= 0) return undefined;
  const parents = new Set(deleted.map(({ path }) => dirname(path)));
  const folder = changes.find(({ path, kind }) => kind === 'deleted' && parents.has(path));
  if (folder) return `deletes the folder ${name(folder.path)}`;
  return lost >= MANY_FILES ? `deletes ${counted(deleted.length, 'file')}` : undefined;
}
