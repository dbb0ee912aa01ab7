// Most requests for an edit name no file. Their words are looked up in the project.
import { basename } from 'node:path';
import { languageOf, TEST } from '../../../facts/sources.js';
import { isTest } from '../../../facts/suspects.js';
import type { Workspace } from '../../../facts/workspace.js';
import { definerFor } from '../../../files/outline.js';
import { type Hit, hitsIn, SETTINGS, termsOf } from './target.js';

type Files = [path: string, lines: string[]][];

const SETS = /([\w-]+)"? *[:=] *[\d"']/;
const GENERATED = /(?:^|[-./])lock\b|\/(?:dist|build)\//;
const PROSE = /\.(?:md|rst)$/;
/** What people call a sort of file, or its parts. */
const SORTS: [paths: RegExp, words: string][] = [
  [/(?:^|\/)Makefile$/, 'target'],
  [/(?:^|\/)Dockerfile$/, 'docker image container base'],
  [/compose\.ya?ml$/, 'service container'],
  [/workflows\/|gitlab-ci/, 'ci pipeline runner job'],
  [/(?:^|\/)package\.json$/, 'npm dependency'],
  [/requirements[\w-]*\.txt$/, 'pin unpin upgrade downgrade dependency pip'],
  [/\.s?css$/, 'px style color colour font margin padding rule'],
  [/\.html$/, 'page'],
  [/\.(?:ini|cfg|conf)$/, 'config setting'],
];
/** These words mean the project's one file of that sort. */
const SURE: [words: RegExp, paths: RegExp][] = [
  [/\btargets?\b/i, /(?:^|\/)Makefile$/],
  [/\bbase image\b/i, /(?:^|\/)Dockerfile$/],
  [/\b(?:ci|workflow)\b/i, /workflows\/|gitlab-ci/],
  [/\dpx\b/i, /\.s?css$/],
  [/^(?:add|write) (?:a|another) (?:\w+ )?test\b/i, TEST],
];
/** A word that can only be a name in code. */
const IDENTIFIER = /\b(?:\w+(?=\(\)| (?:function|method|class)\b)|[A-Za-z]\w*_\w+|[a-z]+[A-Z]\w+)/g;
/** With no article, as in "make fare raise an error", a word may be a function's name. */
const BARE_NAME = /(?<=^(?:make|have|let) |\b(?:in|of) )[a-z]{4,}\b/g;
/** A request may go on to give its reason, whose words are in no file. */
export const ASIDE = /[,;] | - | (?:so|because|since|instead|rather than) /;

/** As requirements.txt is by "in requirements", and ci.yml by "ci should". */
function isCalledIn(request: string, path: string): boolean {
  const stem = /^\w{2,}(?=\.\w+$)/.exec(basename(path))?.[0];
  return stem !== undefined && new RegExp(`(?:^(?:the |our )?|\\bin (?:the |our )?)${stem}\\b`, 'i').test(request);
}

/** What it is to become is not in the file yet. */
const termsBefore = (text: string): string[] => [
  ...new Set(termsOf(text.replace(/^(?:swap|switch|keep|mark) |\bto (?:\S+(?: \S+)?|[A-Z].*)\W*$/g, ''))),
];
const hasWord = ({ near }: Hit): boolean => [...near].some((term) => /^\D/.test(term));

/** The file that a request must mean. `likely` ones were just worked on, and need less proof. */
export async function unnamedFile(
  request: string,
  likely: readonly string[],
  workspace: Workspace,
  isSureEdit = false,
): Promise<string | undefined> {
  const read = async (paths: readonly string[]): Promise<Files> => {
    const files: Files = [];
    for await (const file of workspace.read(paths)) files.push(file);
    return files;
  };
  const terms = termsBefore(request);
  const [known] = hitsIn(await read(likely), terms);
  if (known && hasWord(known) && known.near.size >= terms.length / 3) return known.path;

  const isText = (path: string): boolean =>
    Boolean(languageOf(path)) || [SETTINGS, PROSE, ...SORTS.map(([paths]) => paths)].some((sort) => sort.test(path));
  const files = await read(
    (await workspace.files()).filter((path) => isText(path) && !GENERATED.test(workspace.nameOf(path))),
  );
  const sorts = SURE.filter(([words]) => words.test(request));
  const [ofSort, another] = files.filter(([path]) => sorts.some(([, paths]) => paths.test(workspace.nameOf(path))));
  const owner = ofSort && !another ? ofSort[0] : ownerOf(request.match(IDENTIFIER) ?? [], files);
  if (owner) return owner;
  const definer = ownerOf(request.match(BARE_NAME) ?? [], files, true);
  if (definer) return definer;
  const [called, rival] = files.filter(([path]) => isCalledIn(request, path) && !isTest(path, workspace));
  if (called && !rival && hitsIn([called], terms)[0]) return called[0];

  const [best, ...others] = ranked(files, [...new Set(termsOf(request))], workspace);
  if (!best || !hasWord(best)) return undefined;
  const isRivalled = others.some(({ path, score }) => path !== best.path && score > 0.85 * best.score);
  return !isRivalled && ((isSureEdit && best.near.size > 1) || isProof(best, request)) ? best.path : undefined;
}

/** The one file that defines such a name, or else the one that has it. */
function ownerOf(names: readonly string[], files: Files, mustDefine = false): string | undefined {
  for (const name of names) {
    const word = new RegExp(`\\b${name}\\b`);
    const having = files.filter(([path, lines]) => !PROSE.test(path) && lines.some((line) => word.test(line)));
    const defining = having.filter(([path, lines]) =>
      lines.some((line) => line.includes(name) && definerFor(path)(line) === name),
    );
    const [only, other] = defining[0] || mustDefine ? defining : having;
    if (only && !other) return only[0];
  }
  return undefined;
}

/** The words of a file's name and sort count for each of its lines. Tests and prose repeat the words of the code. */
function ranked(files: Files, terms: readonly string[], workspace: Workspace): Hit[] {
  const titles = new Map(
    files.map(([path]) => {
      const sorts = SORTS.flatMap(([paths, words]) => (paths.test(path) ? words : []));
      const own = termsOf([workspace.nameOf(path).replace(/\.\w+$/, ''), ...sorts].join(' '));
      return [path, terms.filter((term) => own.includes(term))];
    }),
  );
  return hitsIn(files, terms)
    .map((hit) => {
      const title = titles.get(hit.path) ?? [];
      const echo = isTest(hit.path, workspace) || PROSE.test(hit.path) ? 0.6 : 1;
      return { ...hit, near: new Set([...hit.near, ...title]), score: (hit.score + title.length) * echo };
    })
    .sort((a, b) => b.score - a.score);
}

/** Two words, which are half of a clause. Less will do where the line defines what the request starts with. */
function isProof({ path, lines, index, near }: Hit, request: string): boolean {
  const terms = termsBefore(request);
  const line = lines[index] ?? '';
  const name = termsOf(SETS.exec(line)?.[1] ?? definerFor(path)(line) ?? '');
  const hasNumber = termsOf(line).some((term) => /^\d\d/.test(term) && terms.includes(term));
  const isOwn = hasNumber && terms.some((term) => name.includes(term));
  const isSubject = name.includes(terms[0] ?? '') && (terms.length === 1 || request.startsWith(name[0] ?? ' '));
  const isMet = (clause: string[]): boolean =>
    clause.length > 0 && clause.filter((term) => near.has(term)).length >= clause.length / 2;
  return isOwn || isSubject || (near.size > 1 && request.split(ASIDE).map(termsBefore).some(isMet));
}
