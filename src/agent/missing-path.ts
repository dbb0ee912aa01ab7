import { basename, extname } from 'node:path';
import { describeFolder } from '../facts/glance.js';
import { filesCalled } from '../facts/loose.js';
import { onOneLine } from '../files/listing.js';
import type { Verdict } from './gate/verdict.js';
import type { TurnScope } from './scope.js';
import { workspaceAt } from './workspace.js';

const MISSING = /([\w./-]+)['’`]?(?:: No such file| is a placeholder)|No such file or directory: '([^']+)'/;
const MAX_CANDIDATES = 4;

/** Told only that a path is wrong, a small model writes it again, or gives up. So it is told what exists. */
export async function withCandidates(verdict: Verdict, command: string, scope: TurnScope): Promise<Verdict> {
  const path = MISSING.exec(verdict.output)?.slice(1).find(Boolean);
  if (!path?.match(/[./]/) || !command.includes(path)) return verdict;
  const workspace = await workspaceAt(await scope.shell.place(), scope);
  if (!workspace?.root || !workspace.kindOf(workspace.cwd)) return verdict;
  const like = filesCalled(basename(path, extname(path)), await workspace.files(), workspace);
  const names = like.length > MAX_CANDIDATES ? [] : like.filter((file) => workspace.kindOf(file));
  const hint = names[0]
    ? `Files that exist: ${names.map((file) => onOneLine(workspace.nameOf(file))).join(', ')}`
    : await describeFolder(workspace.cwd, workspace);
  return hint ? { ...verdict, output: `${verdict.output}\n[${hint}]` } : verdict;
}
