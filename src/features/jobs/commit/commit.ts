import { basename } from 'node:path';
import { fence } from '../../../agent/wording/request.js';
import { counted } from '../../../core/quantities.js';
import { WELL_KNOWN } from '../../../facts/cues.js';
import { filesCalled } from '../../../facts/loose.js';
import { isWithin } from '../../../system/paths.js';
import { quoteFish, quotePosix } from '../../../terminal/subprocess/quoting.js';
import { unquoted } from '../clauses.js';
import { isCall, type Leader } from '../leader.js';
import type { Kind, Outcome, Situation } from '../situation.js';
import { type Changes, changesIn, describeChanges } from './changes.js';

/** These need flags that only the ordinary loop can give. */
const SPECIAL =
  /\b(?:amend|squash|fixup|undo|revert|sign\w*|empty|no-verify|separate\w*|each|branch|author|date|dry|(?:un)?tracked|unstaged|hunks?)\b| -(?!a?m?\b)\S/i;
/** What follows these stays out of the commit. */
const EXCLUDES =
  /\b(?:except|but|not|without|excluding|exclude|skip\w*|ignor\w+|leav\w+|minus|(?:apart|aside) from|other than|don['’]?t|keep(?=.* out\b))\b|(?<=[,;.] )[^,;]*\b(?:stays?|(?:should|is|are)(?:n['’]?t| not)|can wait)\b/i;
const ON_NEW_BRANCH =
  /\b(?:on|to|onto|in) a new branch,? (?:called |named )?(?!called |named |and |for |with |so |please|pls)([\w][\w./-]*\w)/i;
const NO_PUSH = /\b(?:but )?(?:don['’]?t|do not|no|without) push\w*/i;
const NARROWS = /\b(?:only|just)\b/i;
/** What follows these is about the message, whatever files it names. */
const ABOUT_MESSAGE = /\b(?:message|msg|saying|mention\w*|because|since)\b/i;
const PREPARES =
  /^(?:(?:git )?(?:add|stage) (?:it |them )?(?:all|everything|\.|(?:all )?(?:my|the|these) (?:new )?(?:changes|files|work)|(?:the|my) new \w+)|stage|add)$|^(?:write|give it|make up|pick|use)\b(?!.*\w\.\w).*\b(?:message|msg)\b/i;
const EVERYTHING = /\b(?:all|everything)\b/i;
const GIVEN = /(?:\b(?:message|msg|saying|as)|-a?m):? *(?:"([^"]+)"|'(.+)'|`([^`]+)`)|\b(?:message|msg): *(.+)$/i;
const NO_SUBJECT =
  /^```|^git |^#|:$|^(?:sure|certainly|of course|okay|sorry|here(?:['’]s| is)|I(?:['’]\w+)? )\b|^<.*>$/i;
const MAX_LISTED = 8;
const MAX_SUBJECT = 100;

export const onlyPreparesCommit = (clause: string): boolean => PREPARES.test(clause);
/** Said after the order to commit. */
export const isAboutMessage = (clause: string): boolean =>
  /^(?!.*\b(?:tag|push|\w+\.\w+)\b).*\b(?:message|msg|subject|wording)\b|^(?:write|make up) (?:something|one)\b|^(?:make|keep) it \w+$/i.test(
    unquoted(clause),
  );

/** What goes into the commit, and the words of git that put just that in it. */
interface Choice {
  paths: string[];
  /** Absent when the index is committed as it is. */
  adding?: string[];
  /** Other files are staged, and stay so. */
  isOnly?: boolean;
}

/** The message comes from the real diff, and the job ends with the commit. */
export const commit: Kind = async (situation) => {
  const { request, workspace, named } = situation;
  const changes =
    !SPECIAL.test(unquoted(request).replace(ON_NEW_BRANCH, '')) && !named.hasHidden && (await changesIn(workspace));
  if (!changes) return undefined;
  const choice = choose(changes, situation);
  if (!choice) return undefined;
  if (choice.paths.length === 0) {
    const answer = `There is nothing to commit${allOf(changes)[0] ? ' among those files' : ''}.`;
    return { facts: [], lead: async (leader) => leader.conclude('succeeded', answer) };
  }
  const given = GIVEN.exec(request)?.slice(1).find(Boolean);
  if (given) return { facts: [], lead: (leader) => record(given, choice, changes, situation, leader) };
  return {
    facts: [fence('diff', await describeChanges(choice.paths, !choice.adding, changes, workspace))],
    instruction: 'Reply with only a one-line commit message that says what changed.',
    async lead(leader) {
      const reply = await leader.ask({ isEnough: (text) => subjectIn(text) !== undefined });
      const subject = isCall(reply) ? undefined : subjectIn(reply.text);
      return subject ? record(subject, choice, changes, situation, leader) : reply;
    },
  };
};

const allOf = ({ staged, unstaged, untracked }: Changes): string[] => [
  ...new Set([...staged, ...unstaged, ...untracked]),
];

function choose(changes: Changes, { request, workspace, named, recent, isSequel }: Situation): Choice | undefined {
  const { staged, unstaged, untracked } = changes;
  const all = allOf(changes);
  // A quoted name is a name, and a quoted message says nothing.
  const said = request.replace(GIVEN, '').replace(NO_PUSH, '');
  const cutAt = unquoted(said).search(EXCLUDES);
  const [wanted, unwanted] = cutAt < 0 ? [said, ''] : [said.slice(0, cutAt), said.slice(cutAt)];
  const words = wanted.split(ABOUT_MESSAGE)[0] ?? '';
  // What only looks like a name, such as `os.path`, is no file.
  const known = [...named.files, ...named.folders, ...named.missing.filter((path) => all.includes(path))];
  const namedBy = (text: string): string[] =>
    known.filter((path) => text.includes(basename(path)) || isCalledIn(text, path));
  const meantBy = (text: string): string[] => (namedBy(text)[0] ? namedBy(text) : filesCalled(text, all, workspace));
  // "the login feature" may reach beyond login.py, unless it is to be the only thing.
  const [tops, spared] = [NARROWS.test(words) ? meantBy(words) : namedBy(words), meantBy(unwanted)];
  if (tops[0] && tops.every((path) => spared.includes(path))) return undefined;
  if (
    unwanted &&
    !spared[0] &&
    !((tops[0] || /\bstaged\b/i.test(words)) && /\b(?:rest|others?|else)\b/i.test(unwanted))
  )
    return undefined;
  const isAll = EVERYTHING.test(words);
  const meant = tops[0] || isAll || !isSequel ? tops : (recent.edited ?? []);
  const isIndexMeant =
    /\bstaged\b/i.test(words) || (!meant[0] && staged[0] && !isAll && !/\b(?:add|stage)\b/i.test(words));
  if (isIndexMeant) return spared[0] ? undefined : { paths: staged };
  // "only the parser fix" means less than all, and does not say what.
  if (!meant[0] && !spared[0] && all[1] && NARROWS.test(words)) return undefined;
  const isIn = (path: string, some: string[]): boolean => some.some((top) => isWithin(path, top));
  const paths = all.filter((path) => (!meant[0] || isIn(path, meant)) && !isIn(path, spared));
  const adding = paths.filter((path) => unstaged.includes(path) || untracked.includes(path));
  return {
    paths,
    adding: adding.map((path) => workspace.nameOf(path)),
    isOnly: staged.some((path) => !paths.includes(path)),
  };
}

/** As README.md is by "the readme". */
function isCalledIn(text: string, path: string): boolean {
  return WELL_KNOWN.some((name) => basename(path).toLowerCase().includes(name) && text.toLowerCase().includes(name));
}

/** The first line that can be a subject. A model may wrap it in a command, a block or quotes. */
export function subjectIn(text: string): string | undefined {
  const inCommand = /\bgit commit\b[^\n]*? -a?m *(?:"([^"\n]+)"|'([^'\n]+)')/.exec(text);
  const lines = text.split('\n').map((line) => line.trim().replace(/^\W*(?:commit )?message\W*:\W*/i, ''));
  const line = inCommand?.[1] ?? inCommand?.[2] ?? lines.find((row) => /\w/.test(row) && !NO_SUBJECT.test(row));
  const subject = line?.replace(/^(["'`]|\*\*)(.*)\1$/, '$2').replace(/\.$/, '');
  if (!subject || subject.length <= MAX_SUBJECT) return subject;
  return subject.slice(0, subject.lastIndexOf(' ', MAX_SUBJECT)).replace(/[,;]$/, '');
}

async function record(
  message: string,
  choice: Choice,
  changes: Changes,
  situation: Situation,
  leader: Leader,
): Promise<Outcome> {
  const { request, workspace, place } = situation;
  const { paths, adding = [], isOnly } = choice;
  const quote = place.program === 'fish' ? quoteFish : quotePosix;
  const listed = (names: string[]): string =>
    `-- ${names.map((name) => quote(/[*?[\\]|^:/.test(name) ? `:(literal)${name}` : name)).join(' ')}`;
  const isAll =
    changes.leftOut.length === 0 && adding.length === new Set([...changes.unstaged, ...changes.untracked]).size;
  const branch = ON_NEW_BRANCH.exec(unquoted(request))?.[1];
  const steps = [
    branch && `git checkout -b ${quote(branch)}`,
    adding.length > 0 && `git add ${isAll && adding.length > MAX_LISTED ? '-A' : listed(adding)}`,
    `git commit -m ${quote(message)}${isOnly ? ` ${listed(paths.map((path) => workspace.nameOf(path)))}` : ''}`,
  ];
  const { stop, exitCode, summary } = await leader.insist(steps.filter(Boolean).join(' && '));
  if (stop) return stop;
  if (exitCode !== 0) return leader.conclude('failed', `The commit is not made. ${summary}`);
  // The user may have edited the command, so only git can tell what became of the files.
  const now = await changesIn(workspace);
  const open = [...(now ? allOf(now) : []), ...(now?.leftOut ?? [])];
  const names = open.slice(0, 3).map((path) => workspace.nameOf(path));
  const left = open[0]
    ? ` Not committed: ${names.join(', ')}${open.length > 3 ? ` and ${open.length - 3} more` : ''}.`
    : '';
  const committed = paths.filter((path) => !(choice.adding ? open : (now?.staged ?? [])).includes(path));
  return leader.conclude(
    committed[0] ? 'succeeded' : 'failed',
    `Committed ${counted(committed.length, 'file')}.${left}`,
  );
}
