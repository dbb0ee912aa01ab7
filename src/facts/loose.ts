// People call a file by a word of its name, its language or its sort: "the compose file", "the sales export".
import { basename, extname } from 'node:path';
import { LOOSE_NAME } from './cues.js';
import { languageOf, TEST } from './sources.js';
import type { Workspace } from './workspace.js';

const RECORDS = /\.(?:[ct]sv|json|jsonl|ndjson|log)$/i;
/** The words for a sort of file, and the paths that are of it. */
const SORTS: [words: string, paths: Pick<RegExp, 'test'>][] = [
  ['config configuration setting conf cfg', /\.(?:json|ya?ml|toml|ini|cfg|conf|properties)$|conf|settings/i],
  ['dump export data dataset', RECORDS],
  ['spreadsheet sheet table', /\.[ct]sv$/i],
  ['script', /\.(?:sh|bash|py|pl|rb|m?js)$/],
  ['doc documentation markdown', /\.(?:md|rst|adoc)$|(?:^|\/)docs?\//],
  ['page', /\.(?:html?|md)$/],
  ['stylesheet style', /\.s?css$/],
  ['yaml yml', /\.ya?ml$/],
  ['test spec', TEST],
  ['code source module class', { test: (path) => languageOf(path) !== undefined }],
];
const ANY_PROJECT = /^(?:app|main|project|server|service|whole|latest|local|dev)$/;
const FILLER = new Set('the my our this that a an and or of in to for it file one new old stuff change'.split(' '));

function wordsOf(text: string): string[] {
  const words = text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z\d]+/g);
  return (words ?? []).map((word) => word.replace(/(?<=\w{3})s$/, '')).filter((word) => !FILLER.has(word));
}

/** 2 for a word of the file's own name, 1 for its folder, ending, language or sort. */
function fitOf(word: string, name: string): number {
  if (wordsOf(basename(name, extname(name))).includes(word) || basename(name).toLowerCase() === `${word}file`) return 2;
  const isOfSort = SORTS.some(([words, paths]) => words.split(' ').includes(word) && paths.test(name));
  return isOfSort || wordsOf(`${name} ${languageOf(name) ?? ''}`).includes(word) ? 1 : 0;
}

/** Those of the files that any word of the text may mean. */
export function filesCalled(text: string, paths: readonly string[], workspace: Workspace): string[] {
  const words = wordsOf(text);
  return paths.filter((path) => words.some((word) => fitOf(word, workspace.nameOf(path)) > 0));
}

/** The one file that fits such words best. */
export async function looselyNamed(request: string, workspace: Workspace): Promise<string | undefined> {
  for (const [phrase] of request.toLowerCase().matchAll(new RegExp(LOOSE_NAME, 'g'))) {
    const words = wordsOf(phrase);
    const ranked = (words[0] ? await workspace.files() : [])
      .map((path) => ({ path, fits: words.map((word) => fitOf(word, workspace.nameOf(path))) }))
      // "the nginx config" is not just any settings file.
      .filter(({ fits }) => fits.every(Boolean) || (fits.includes(2) && fits.at(-1) !== 0) || fits.at(-2) === 2)
      .map(({ path, fits }) => ({
        path,
        score: fits.reduce((sum, fit) => sum + fit) - (TEST.test(workspace.nameOf(path)) ? 0.5 : 0),
      }))
      .sort((a, b) => b.score - a.score);
    const [best, next] = ranked;
    if (!best || best.score === next?.score || workspace.isPartlyListed || !workspace.kindOf(best.path)) continue;
    const [kind] = words.slice(-2, -1);
    const name = workspace.nameOf(best.path);
    if (!kind || fitOf(kind, name) || ANY_PROJECT.test(kind)) return best.path;
    if ((await workspace.linesOf(best.path))?.some((line) => line.toLowerCase().includes(kind))) return best.path;
  }
  return undefined;
}
