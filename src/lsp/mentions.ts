import { join } from 'node:path';
import { siftFiles } from '../files/sift.js';
import { walk } from '../files/walk.js';
import { languageOf } from './languages.js';

const FOREIGN = /(?:^|\/)(?:node_modules|vendor|\.?venv|site-packages)\/|\.min\.js$/;

export function wordPattern(names: readonly string[], flags = ''): RegExp {
  const choices = names.map((name) => name.replaceAll('$', '\\$')).join('|');
  return new RegExp(String.raw`(?<![\p{ID_Continue}$])(?:${choices})(?![\p{ID_Continue}$])`, `u${flags}`);
}

/** These hold code that calls the project's, and no server here reads them. */
export const isComponent = (path: string): boolean => /\.(?:vue|svelte|astro)$/.test(path);

/** The project's own files with code in a language that has servers, a folder at a time and the shallowest first. */
export async function* sourcesUnder(root: string, signal: AbortSignal): AsyncGenerator<string[]> {
  for await (const entries of walk(root, { signal })) {
    yield entries
      .filter(({ kind, path }) => kind === 'file' && (languageOf(path) || isComponent(path)) && !FOREIGN.test(path))
      .map(({ path }) => join(root, path));
  }
}

/** The first `most` wanted source files that may have one of the names as a word. */
export async function filesMentioning(
  names: readonly string[],
  root: string,
  { isWanted, most, signal }: { isWanted(path: string): boolean; most: number; signal: AbortSignal },
): Promise<string[]> {
  const sieve = { matcher: wordPattern(names), guard: <T>(match: () => T) => match(), signal, isLate: () => false };
  const found: string[] = [];
  for await (const paths of sourcesUnder(root, signal)) {
    found.push(...(await siftFiles('/', paths, sieve)).filter(isWanted));
    if (found.length >= most) break;
  }
  return found.slice(0, most);
}
