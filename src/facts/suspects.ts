import { fileURLToPath } from 'node:url';
import { definerFor } from '../files/outline.js';
import { realPath } from '../system/names.js';
import { type Excerpt, excerptAround, fitting } from './excerpt.js';
import { changedFirst } from './repository.js';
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
/** A test of a project's own making may name no line, only a function. */
const FAILED_CHECK = /\bFAIL|\bnot ok\b|\b[Ee]xpected\b.{0,200}\bgot\b/;
const PARSE_ERROR =
  /JSONDecodeError|TOMLDecodeError|yaml\.\w+\.\w+Error|YAMLException|in JSON at position|is not valid JSON|^(?:jq: )?parse error/m;
const MAX_TEST_LINES = 12;
const MAX_OUTPUT_LINES = 400;
const MAX_LINE = 400;
const MAX_SPOTS = 4;
const FAMILY: Record<string, string> = { TypeScript: 'JavaScript', 'C++': 'C' };

/**
 * The source that may have caused a failure, the likeliest first. A failed test names only its own line, so what that
 * line calls is looked up.
 */
export async function suspectsOf(
  failed: FailedCommand,
  workspace: Workspace,
  maxBytes: number,
  request = '',
): Promise<Excerpt[]> {
  const spots = await spotsOf(failed, workspace);
  const around = ({ path, lines, index }: Spot): Excerpt => excerptAround(path, lines, index);
  const unparsed = await unparsedFile(failed, spots, workspace);
  if (unparsed) return fitting([around(unparsed)], maxBytes);
  const [first] = spots;
  const fed = !first && (await fileFed(failed, workspace));
  if (fed) return fitting([around(fed)], maxBytes);
  if (!first && !FAILED_CHECK.test(failed.output)) return [];
  const defined = await definitionsLike(first?.path, workspace);
  const usedIn = (lines: readonly string[]): Spot[] =>
    [...new Set(lines.join('\n').match(/[A-Za-z_$][\w$]*/g))].flatMap((name) => defined.get(name) ?? []);

  const own = spots.filter(({ path }) => !isTest(path, workspace));
  const calledAt = ({ lines, index }: Spot): Spot[] => usedIn(lines.slice(index, index + 1));
  const test = spots.find((spot) => calledAt(spot).length > 0) ?? first;
  const direct = own[0]
    ? [...own.slice(0, 2), ...calledAt(own[0])]
    : usedIn(test ? leadingUpTo(test, usedIn) : failed.output.split('\n').filter((row) => FAILED_CHECK.test(row)));
  const named = usedIn(request.match(/\w{4,}/g) ?? []).slice(0, 2);
  const all = direct.toSpliced(1, 0, ...named).map(around);
  const found = own[0] || all.length < 3 ? all : await changedFirst(all, workspace);
  const indirect = found.slice(0, 1).flatMap(({ lines, from, to }) => usedIn(lines.slice(from, to)));
  return fitting(
    found.length > 0 || !first
      ? [...found, ...indirect.map(({ path, lines, index }) => excerptAround(path, lines, index, true))]
      : [around(first)],
    maxBytes,
  );
}

/** The lines of a test, from the one that failed upwards. In a plain script, as far as the nearest call. */
function leadingUpTo({ lines, index }: Spot, usedIn: (lines: readonly string[]) => Spot[]): string[] {
  const upwards = lines.slice(Math.max(0, index - MAX_TEST_LINES), index + 1).reverse();
  const start = upwards.findIndex((line) => /^\s*(?:(?:async )?def |func |fn |(?:it|test)\()/.test(line));
  return upwards.slice(0, 1 + (start >= 0 ? start : upwards.findIndex((line) => usedIn([line]).length > 0)));
}

/** A program that cannot parse its settings is not at fault. The file that it reads is. */
async function unparsedFile(
  { command, output, cwd }: FailedCommand,
  spots: Spot[],
  workspace: Workspace,
): Promise<Spot | undefined> {
  const error = PARSE_ERROR.exec(output.slice(-MAX_OUTPUT_LINES * 80));
  if (!error) return undefined;
  const nearby = spots.flatMap(({ lines, index }) =>
    lines.slice(Math.max(0, index - MAX_TEST_LINES), index + 1).reverse(),
  );
  for (const name of [error.input, command, ...nearby]
    .join('\n')
    .match(/(?<![\w./-])[\w./-]+\.(?:json|ya?ml|toml)\b/g) ?? []) {
    const path = await fileNamed(name, cwd, workspace);
    const lines = path && (await workspace.linesOf(path));
    const number = Number(/\bline (\d+)/.exec(error.input.slice(error.index))?.[1] ?? 1);
    if (path && lines) return { path, lines, index: Math.min(number, lines.length) - 1 };
  }
  return undefined;
}

/** sqlite, awk and jq give a line, and leave it to the command to say of which file. */
async function fileFed({ command, output, cwd }: FailedCommand, workspace: Workspace): Promise<Spot | undefined> {
  const number = Number(
    /\berror\b.{0,40}\bline:? (\d+)|\bline:? (\d+).{0,40}\berror\b/i
      .exec(output.slice(0, 2000))
      ?.slice(1)
      .find(Boolean),
  );
  const name = /(?:<|\s-f) *([\w./-]+)/.exec(command)?.[1];
  const path = number && name && (await fileNamed(name, cwd, workspace));
  const lines = path && (await workspace.linesOf(path));
  return path && lines && number <= lines.length ? { path, lines, index: number - 1 } : undefined;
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
async function definitionsLike(file: string | undefined, workspace: Workspace): Promise<Map<string, Spot | undefined>> {
  const familyOf = (path: string): string | undefined => FAMILY[languageOf(path) ?? ''] ?? languageOf(path);
  const isLike = (path: string): boolean =>
    familyOf(path) !== undefined && (!file || familyOf(path) === familyOf(file));
  const paths = await workspace.files();
  const defined = new Map<string, Spot | undefined>();
  for await (const [path, lines] of workspace.read(
    paths.filter((path) => isLike(path) && !isTest(path, workspace) && !/\.h(?:pp)?$/.test(path)),
  )) {
    const definedOn = definerFor(path);
    for (const [index, line] of lines.entries()) {
      const name = /\b(?:require|import)\(/.test(line) ? undefined : definedOn(line);
      if (name) defined.set(name, defined.has(name) ? undefined : { path, lines, index });
    }
  }
  return defined;
}
