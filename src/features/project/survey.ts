import { basename, dirname, extname, join } from 'node:path';
import { isCredentialPath } from '../../command/risk/credentials.js';
import { FOREIGN, languageOf, smallText, TEST } from '../../facts/sources.js';
import { outlineOf } from '../../files/outline.js';
import { walk } from '../../files/walk.js';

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

/** Such a file is imported by its folder's name. */
const FOLDER_MODULE = /^(?:index|__init__|mod|lib)\.|\.go$/;
const IMPORT =
  /^\s*(?:(?:import|from|(?:pub )?use|using|# *include|require\w*|source|alias|\.)\s|"\S+"$)|\bfrom ['"]|\b(?:require|import)\(/;
/** In the other languages a file sees its neighbours' names with no import. */
const NEEDS_IMPORTS = new Set(['TypeScript', 'JavaScript', 'Python', 'Rust']);
const MAX_FILES = 20_000;
const MAX_SOURCES = 1500;
const MAX_PHASE_MS = 3000;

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
