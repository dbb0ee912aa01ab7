import { findExecutable, pathFolders } from '../command/preflight/executables.js';
import type { Readiness } from '../core/readiness.js';
import type { Environment, ShellFacts } from '../core/shell.js';
import { textAt } from '../system/names.js';
import { howToInstall } from '../system/packages.js';
import { FFMPEG, MAGICK, OFFICE, PANDOC, type Tool } from './recipes.js';

const POLICIES = ['/etc/ImageMagick-6/policy.xml', '/etc/ImageMagick-7/policy.xml'];

/** The first of the tool's programs that the shell would find. `to` is the format that it has to write. */
export function installedOf(tool: Tool, facts: ShellFacts, to?: string): string | undefined {
  if (tool === MAGICK && to === 'pdf' && POLICIES.some(forbidsPdf)) return undefined;
  const folders = pathFolders(facts);
  // People call `git status` gs, and a merge gm.
  return tool.programs.find(
    (name) =>
      findExecutable(name, folders) && !(name.length === 2 && (facts.aliases.has(name) || facts.functions.has(name))),
  );
}

/** As Debian's and Ubuntu's do. */
function forbidsPdf(policy: string): boolean {
  const rules = textAt(policy).replace(/<!--.*?-->/gs, '');
  return /<policy(?=[^>]*rights="none")[^>]*pattern="[^"]*\bPDF\b/.test(rules);
}

export function lookAtConverters(environment: Environment): Readiness {
  const facts = { program: 'sh', cwd: '/', environment, aliases: new Map(), functions: new Set<string>() };
  const sorts = Object.entries({
    documents: PANDOC,
    'office files': OFFICE,
    pictures: MAGICK,
    'audio and video': FFMPEG,
  });
  const lacking = sorts.filter(([, tool]) => !installedOf(tool, facts));
  const present = sorts
    .filter((sort) => !lacking.includes(sort))
    .map(([sort, tool]) => `${sort} by ${installedOf(tool, facts)?.replace(/.*\//, '')}`);
  if (lacking.length === 0) return { detail: present.join(', ') };
  const detail = [present.join(', '), `no converter for ${lacking.map(([sort]) => sort).join(', ')}`]
    .filter(Boolean)
    .join('; ');
  return {
    detail,
    cure: howToInstall(
      lacking.flatMap(([, tool]) => tool.package ?? []),
      environment,
    ),
  };
}
