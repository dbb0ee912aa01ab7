import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import { isCredentialPath } from '../../command/risk/credentials.js';
import { outlineOf } from '../../files/outline.js';
import { walk } from '../../files/walk.js';
import { decode } from '../../system/text.js';

export interface Source {
  path: string;
  /** Its outermost definitions, the most used first. */
  symbols: string[];
  /** How much the other files use them. */
  weight: number;
}

export interface Survey {
  /** From the root, the shallowest first. */
  files: string[];
  /** The most used first. */
  sources: Source[];
  /** False when the folder is too large to be gone through. */
  isWhole: boolean;
}

const LANGUAGES: Record<string, string> = {
  TypeScript: '.ts .tsx .mts .cts',
  JavaScript: '.js .jsx .mjs .cjs .vue .svelte',
  Python: '.py',
  Go: '.go',
  Rust: '.rs',
  C: '.c .h',
  'C++': '.cc .cpp .cxx .hpp',
  'C#': '.cs',
  Java: '.java',
  Kotlin: '.kt',
  Scala: '.scala',
  Swift: '.swift',
  Ruby: '.rb',
  PHP: '.php',
  Perl: '.pl .pm',
  Lua: '.lua',
  Elixir: '.ex .exs',
  Dart: '.dart',
  Zig: '.zig',
  Shell: '.sh .bash .zsh .fish',
  SQL: '.sql',
};
const LANGUAGE_BY_EXTENSION = new Map(
  Object.entries(LANGUAGES).flatMap(([language, extensions]) => extensions.split(' ').map((each) => [each, language])),
);

/** Other people's code, which not every project tells git to ignore. */
const FOREIGN = /(?:^|\/)(?:node_modules|vendor|third_party|\.?venv|__pycache__|site-packages)\//;
const TEST = /(?:^|\/)(?:tests?|spec|__tests__|testdata|fixtures)\/|(?:^|\/)test_|[._](?:test|spec)\.\w+$/;
/** Such a file is imported by its folder's name. */
const FOLDER_MODULE = /^(?:index|__init__|mod|lib)\.|\.go$/;
const IMPORT =
  /^\s*(?:(?:import|from|(?:pub )?use|using|# *include|require\w*|source|alias|\.)\s|"\S+"$)|\bfrom ['"]|\b(?:require|import)\(/;
/** In the other languages a file sees its neighbours' names with no import. */
const NEEDS_IMPORTS = new Set(['TypeScript', 'JavaScript', 'Python', 'Rust']);
const MAX_FILES = 20_000;
const MAX_SOURCES = 1500;
const MAX_SOURCE_BYTES = 300_000;
const MAX_PHASE_MS = 3000;

export const languageOf = (path: string): string | undefined => LANGUAGE_BY_EXTENSION.get(extname(path).toLowerCase());

/** Reads a project's files, and runs none of them. */
export async function surveyProject(root: string, signal: AbortSignal): Promise<Survey> {
  const { files, isWhole } = await listFiles(root, signal);
  const code = files.filter((path) => languageOf(path) && !TEST.test(path) && !isCredentialPath(join(root, path)));
  const read: ReadSource[] = [];
  const deadline = performance.now() + MAX_PHASE_MS;
  for (const path of code.slice(0, MAX_SOURCES)) {
    signal.throwIfAborted();
    if (performance.now() > deadline) break;
    read.push(scan(path, await smallText(join(root, path))));
  }
  return { files, sources: ranked(read), isWhole: isWhole && read.length === code.length };
}

/** Empty for a file that is large, binary or unreadable. */
export async function smallText(path: string): Promise<string> {
  try {
    if ((await stat(path)).size > MAX_SOURCE_BYTES) return '';
    return decode(await readFile(path))?.text.replace(/\r\n?/g, '\n') ?? '';
  } catch {
    return '';
  }
}

async function listFiles(root: string, signal: AbortSignal): Promise<Pick<Survey, 'files' | 'isWhole'>> {
  const files: string[] = [];
  const deadline = performance.now() + MAX_PHASE_MS;
  for await (const batch of walk(root, { signal })) {
    for (const { path, kind } of batch) if (kind === 'file' && !FOREIGN.test(path)) files.push(path);
    if (files.length > MAX_FILES || performance.now() > deadline) return { files, isWhole: false };
  }
  return { files, isWhole: true };
}

interface ReadSource {
  path: string;
  defined: string[];
  words: Set<string>;
  /** The words of its import lines. */
  imported: Set<string>;
}

function scan(path: string, text: string): ReadSource {
  const lines = text.split('\n');
  const all = outlineOf(path, lines).filter(({ text }) => !/^(?:namespace|impl|mod) /.test(text));
  const outermost = all.reduce((least, { depth }) => Math.min(least, depth), Number.POSITIVE_INFINITY);
  const outer = all.filter(({ depth, name }) => depth === outermost && !name.startsWith('_'));
  const exported = outer.filter(({ text }) => /^(?:export|pub|public)\b/.test(text));
  const defined = [...new Set((exported.length > 0 ? exported : outer).map(({ name }) => name))];
  const wordsOf = (code: string): Set<string> => new Set(code.match(/[\w$]+/g));
  const imports = lines.filter((line) => IMPORT.test(line));
  return { path, defined, words: wordsOf(text), imported: wordsOf(imports.join('\n')) };
}

/** A name counts as used only in files that can see it. Else every `run` would be the same one. */
function ranked(read: readonly ReadSource[]): Source[] {
  const sources = read.map((source): Source => {
    const { path, defined } = source;
    const moduleName = FOLDER_MODULE.test(basename(path)) ? basename(dirname(path)) : basename(path, extname(path));
    const [folder, nameParts] = [path.slice(0, path.lastIndexOf('/') + 1), moduleName.split(/\W+/)];
    const isSeenNearby = !NEEDS_IMPORTS.has(languageOf(path) ?? '');
    const isNeighbour = (other: string): boolean => other.startsWith(folder) && !other.includes('/', folder.length);
    const users = read.filter(
      (other) =>
        other !== source &&
        (nameParts.every((part) => other.imported.has(part)) || (isSeenNearby && isNeighbour(other.path))),
    );
    const uses = defined.map((name) => ({ name, count: users.filter(({ words }) => words.has(name)).length }));
    const symbols = uses.toSorted((a, b) => b.count - a.count).map(({ name }) => name);
    return { path, symbols, weight: uses.reduce((sum, { count }) => sum + count, 0) };
  });
  return sources.filter(({ symbols }) => symbols.length > 0).sort((a, b) => b.weight - a.weight);
}
