import { basename, dirname, extname, relative } from 'node:path';
import type { Excerpt } from '../../../facts/excerpt.js';
import { languageOf } from '../../../facts/sources.js';
import { isTest } from '../../../facts/suspects.js';
import type { Workspace } from '../../../facts/workspace.js';
import type { Change } from './new-lines.js';

const NOT_FOUND = /Cannot find module '([./][^']+)'/;
const RELATIVE = /(?<=['"])\.\.?\/[^'"]+(?=['"])/g;

/** The fix for an import of a file that has moved, or got a longer name. A small model cannot know where to, and makes a path up. */
export async function movedModule(
  output: string,
  { path, lines }: Excerpt,
  workspace: Workspace,
): Promise<Change | undefined> {
  const name = basename(NOT_FOUND.exec(output)?.[1] ?? '');
  if (!name) return undefined;
  const ending = extname(name);
  const nameOf = (file: string): string => basename(file, ending ? '' : extname(file));
  const files = (await workspace.files()).filter(
    (file) => file !== path && (ending ? file.endsWith(ending) : languageOf(file)) && !isTest(file, workspace),
  );
  const same = files.filter((file) => nameOf(file) === name);
  const [found, other] = same[0] ? same : files.filter((file) => nameOf(file).includes(basename(name, ending)));
  if (!found || other) return undefined;
  const moved = `${relative(dirname(path), dirname(found)) || '.'}/${nameOf(found)}`.replace(/^(?!\.\.?\/)/, './');
  const after = lines.map((line) =>
    /\b(?:require|import|from)\b/.test(line)
      ? line.replace(RELATIVE, (old) => (basename(old) === name ? moved : old))
      : line,
  );
  return { path, before: lines, after };
}
