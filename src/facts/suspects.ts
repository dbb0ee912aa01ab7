import { fileURLToPath } from 'node:url';
import { definerFor } from '../files/outline.js';
import { realPath } from '../system/names.js';
import { type Excerpt, excerptAround, fitting } from './excerpt.js';
import { FOREIGN, languageOf, TEST } from './sources.js';
import type { Workspace } from './workspace.js';

export interface FailedCommand {
  command: string;
  output: string;
  /** Where it ran, if not in the working folder. */
  cwd?: string;
}

/** A line that an error names. */
export interface Spot {
  path: string;
  lines: readonly string[];
  index: number;
}

const PATH = String.raw`((?:file://)?[\w./@+~%-]+)`;
/** The groups are the file and the line. */
const PLACES = [
  /File "([^"]+)", line (\d+)/,
  /[('](\/[^:()']+):(\d+)/,
  new RegExp(String.raw`(?<![\w./@+~%-])${PATH}(?::|\(|: (?:line )?|,? (?:on )?line )(\d+)\b`),
];
/** make names the recipe of whatever failed. */
const NOT_THE_CAUSE = /^g?make(?:\[\d+\])?: \*\*\* \[|: (?:warning|note):/;
const MAX_OUTPUT_LINES = 400;
const MAX_LINE = 400;
const MAX_SPOTS = 4;
const FAMILY: Record<string, string> = { TypeScript: 'JavaScript', 'C++': 'C' };

/**
 * The source that may have caused a failure, the likeliest first. A failed test names only its own line, so what that
 * line calls is looked up.
 */
export async function suspectsOf(failed: FailedCommand, workspace: Workspace, maxBytes: number): Promise<Excerpt[]> {
  const spots = await spotsOf(failed, workspace);
  const [first] = spots;
  if (!first) return [];
  const around = ({ path, lines, index }: Spot): Excerpt => excerptAround(path, lines, index);
  const own = spots.filter(({ path }) => !isTest(path, workspace));
  const defined = await definitionsLike(first.path, workspace);
  const usedIn = (lines: readonly string[]): Spot[] =>
    [...new Set(lines.join('\n').match(/[A-Za-z_$][\w$]*/g))].flatMap((name) => defined.get(name) ?? []);

  const { lines, index } = own[0] ?? first;
  // `assert total == 3` may come some lines after the call.
  const called = [0, 1, 2, 3, 5, 8].map((back) => usedIn(lines.slice(Math.max(0, index - back), index + 1)));
  const direct = [...own.slice(0, 2), ...((own[0] ? called[0] : called.find(({ length }) => length > 0)) ?? [])];
  const found = direct.map(around);
  const indirect = found.slice(0, 1).flatMap(({ lines, from, to }) => usedIn(lines.slice(from, to)));
  return fitting(found.length > 0 ? [...found, ...indirect.map(around)] : [around(first)], maxBytes);
}

export function isTest(path: string, { root = '' }: Workspace): boolean {
  return TEST.test(path.slice(root.length));
}

/** The project's lines that the output names, the innermost first. */
export async function spotsOf({ output, cwd }: FailedCommand, workspace: Workspace): Promise<Spot[]> {
  const spots: Spot[] = [];
  // Python prints the innermost frame of each traceback last.
  const parts = output.split(/^(?=Traceback )/m);
  const rows = parts.flatMap((part) => (part.startsWith('Traceback') ? part.split('\n').reverse() : part.split('\n')));
  for (const row of rows.slice(0, MAX_OUTPUT_LINES).map((text) => text.slice(0, MAX_LINE))) {
    const [, name, number] = (!NOT_THE_CAUSE.test(row) && PLACES.map((place) => place.exec(row)).find(Boolean)) || [];
    const path = name && (await fileNamed(name, cwd, workspace));
    const [lines, index] = [path ? await workspace.linesOf(path) : undefined, Number(number) - 1];
    if (!path || !lines || index < 0 || index > lines.length) continue;
    if (!spots.some((spot) => spot.path === path && spot.index === index)) spots.push({ path, lines, index });
    if (spots.length === MAX_SPOTS) break;
  }
  return spots;
}

async function fileNamed(name: string, cwd: string | undefined, workspace: Workspace): Promise<string | undefined> {
  if (name.includes('\0')) return undefined;
  const given = workspace.pathOf(URL.canParse(name) && name.startsWith('file:///') ? fileURLToPath(name) : name, cwd);
  if (workspace.kindOf(given) === 'file') {
    const path = realPath(given) ?? given;
    return FOREIGN.test(workspace.nameOf(path)) || !path.startsWith(workspace.root ?? workspace.cwd) ? undefined : path;
  }
  // Go and Java leave the folder out.
  return !name.startsWith('/') && languageOf(name) ? workspace.onlyFile(name.replace(/^(?:\.\.?\/)+/, '')) : undefined;
}

/** Where each name is defined, in the files of that one's language. A name with several homes is left out. */
async function definitionsLike(file: string, workspace: Workspace): Promise<Map<string, Spot | undefined>> {
  const familyOf = (path: string): string | undefined => FAMILY[languageOf(path) ?? ''] ?? languageOf(path);
  const family = familyOf(file);
  const paths = family ? await workspace.files() : [];
  const defined = new Map<string, Spot | undefined>();
  for await (const [path, lines] of workspace.read(
    paths.filter((path) => familyOf(path) === family && !isTest(path, workspace) && !/\.h(?:pp)?$/.test(path)),
  )) {
    const definedOn = definerFor(path);
    for (const [index, line] of lines.entries()) {
      const name = /\b(?:require|import)\(/.test(line) ? undefined : definedOn(line);
      if (name) defined.set(name, defined.has(name) ? undefined : { path, lines, index });
    }
  }
  return defined;
}
