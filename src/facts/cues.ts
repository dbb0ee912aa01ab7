// Every request passes here, so it is kept cheap. Patterns see lower case: with `i` they take far longer to compile.
import { statsAt } from '../system/names.js';

export const ABOUT_FAILURE =
  /\b(?:why|fix|fail\w*|error|wrong|broke\w*|crash\w*|bug|debug|cause|happened|traceback|exception|repair)\b/;
export const ABOUT_GIT =
  /\b(?:git|commit|merg\w+|conflicts?|rebas\w+|cherry|branch|push|pull|continue|abort|finish|resolve)\b/;
export const ABOUT_TESTS = /\b(?:the|my|our|all|run|unit) (?:\w+ )?(?:tests|test suite|specs)\b|\btests? (?:pass|fail)/;
export const ABOUT_PROJECT =
  /\b(?:what(?:['’]?s| is| does)|explain|describe|summari[sz]e|overview of|about) this (?:project|repo|codebase)/;
export const ABOUT_SYSTEM = /\b(?:(?:un|re)?install(?:ed|ing)?|upgrade|packages?(?![.-]\w)|distro|distribution)\b/;
/** People write these in any case, and with no ending. */
export const WELL_KNOWN = ['readme', 'makefile', 'dockerfile', 'changelog', 'license', 'gitignore'];
const FILE_WORDS = (
  'file config configuration settings script dump export data dataset log sheet spreadsheet stylesheet table csv tsv ' +
  'json jsonl yaml yml toml ini html css module class page doc docs notes list manifest workflow template requirements'
).split(' ');
/** As "the compose file" and "my sales export" are. It is slow to compile, so look for one of those words first. */
export const LOOSE_NAME = new RegExp(
  String.raw`\b(?:the|my|our|that|this|in) (?:(?!(?:the|my|our|in|of|to|from|for|and|is) )[\w-]+ ){0,2}(?:${FILE_WORDS.join('|')})\b(?![.-]\w| (?:file|folder|dir))|(?:^|, )(?:config|settings)\b(?![./-])`,
);

/** A request stands before or after what is pasted with it. */
const ENDS = 500;
const MAX_WORDS_IN_A_NAME = 3;

export function endsOf(request: string): string {
  return request.length > 2 * ENDS ? `${request.slice(0, ENDS)}\n${request.slice(-ENDS)}` : request;
}

/** False only if the request names no file or folder. It reads no folder, which may be huge. */
export function mayName(request: string, cwd: string): boolean {
  if (/\.\w|[/"`]|(?:^| )'/.test(request)) return true;
  const lowered = request.toLowerCase();
  if (FILE_WORDS.some((word) => lowered.includes(word)) && LOOSE_NAME.test(lowered)) return true;
  const words = request.split(/[\s',;()<>|=.:!?@]+/).filter(Boolean);
  return words.some((word, at) => {
    const runs = Array.from({ length: MAX_WORDS_IN_A_NAME }, (_, more) => words.slice(at, at + more + 1).join(' '));
    return WELL_KNOWN.includes(word.toLowerCase()) || runs.some((name) => statsAt(`${cwd}/${name}`));
  });
}

/** False only if `factsFor` would find nothing. `failed` is the command that has just failed. */
export function mayNeedFacts(asked: string, cwd: string, failed?: string): boolean {
  const request = endsOf(asked);
  const topics = [
    ABOUT_GIT,
    ABOUT_TESTS,
    ABOUT_SYSTEM,
    ABOUT_PROJECT,
    ...(failed === undefined ? [] : [ABOUT_FAILURE]),
  ];
  return (
    failed?.startsWith('git') || topics.some((topic) => topic.test(request.toLowerCase())) || mayName(request, cwd)
  );
}
