// Where what a command did falls short of the request. Each sentence names the cure, since a small model that is shown
// only an error writes the same command again.
import { basename, resolve } from 'node:path';
import type { FileChange, Rehearsed } from '../../core/rehearsal.js';
import type { ShellFacts } from '../../core/shell.js';
import { targetStats } from '../../system/names.js';
import { unquoted } from '../preflight/unquoted.js';
import { parseCommandLine } from '../syntax/parse.js';
import { DELETES, PLUMBING } from './comparison.js';
import { stagesOf } from './stage.js';
import { Wish } from './wish.js';

export interface Shortfall {
  /** For the user, and then for the model. */
  what: string;
  cure: string;
  /** It does harm that was not asked for, cannot do the job, or does less than was asked. */
  grade: 'harmful' | 'faulty' | 'short';
}

interface Attempt {
  command: string;
  wish: Wish;
  facts: ShellFacts;
}

type Trial = Attempt & Rehearsed;

/** The shell sets these without exporting them. */
const SHELLS_OWN =
  /^(?:[\d@*#?$!_-]+|(?:BASH|ZSH|HIST|COMP|EPOCH|PIPE|PS\d)\w*|[a-z_]\w*|E?UID|PPID|(?:OLD)?PWD|RANDOM|SECONDS|LINENO|HOST(?:NAME|TYPE)?|(?:OS|MACH)TYPE|IFS|SHELL(?:OPTS)?|SHLVL|COLUMNS|LINES|GROUPS|REPLY|USERNAME)$/;

const HANDLES_FILES = /^(?:rm|mv|cp|touch|mkdir|chmod|tee|tar|unzip|g(?:un)?zip|ls|du|md5sum)$/;
const KEEPS_FILES = /^(?:cop(?:y|ies)|creates?|counts?|append|duplicate|back ?up)\b/;
const MAY_DELETE = /\b(?:mov|delet|remov|renam|replac|mirror|sync|compress|g?zip|clea[nr]|fresh|branch|commit|stash)/;

function unaskedChange({ command, wish, changes }: Trial): Shortfall | undefined {
  // A build or a test run writes files on its way to an answer.
  const isPlain = stagesOf(command).every(({ program }) => PLUMBING.test(program) || HANDLES_FILES.test(program));
  const [change] = changes;
  if (!wish.onlyLooks || !isPlain || !change) return undefined;
  const what = `It changes files, such as ${basename(change.path)}, and only a look was asked for.`;
  return { what, cure: 'Use pipes, and write no file.', grade: 'harmful' };
}

export function deletesTooMuch(request: string, changes: FileChange[], facts: ShellFacts): Shortfall | undefined {
  const wish = new Wish(request);
  const deleted = changes.filter(({ kind }) => kind === 'deleted').map(({ path }) => path);
  if (deleted.length > 0 && wish.says(KEEPS_FILES) && !wish.says(MAY_DELETE) && !wish.says(/\b(?:and|then)\b/)) {
    const what = `It deletes ${basename(deleted[0] ?? '')}, which was not asked for.`;
    return { what, cure: 'Delete and move nothing.', grade: 'harmful' };
  }
  if (!wish.says(/^(?:\w+ly )?(?:delete|remove|erase|clear|empty)s?\b/)) return undefined;
  const holder = /\b(?:in|inside|under|within|contents? of) (?:the )?(?:directory |folder )?['"`]?([^\s'"`,]*\w)/i.exec(
    wish.text,
  )?.[1];
  if (
    holder &&
    deleted.includes(resolve(facts.cwd, holder)) &&
    isFolder(holder, facts) &&
    !wish.says(/\b(?:and|itself|too)\b/)
  ) {
    return { what: `It deletes the folder ${holder} itself.`, cure: 'Delete only what is in it.', grade: 'harmful' };
  }
  const ending = /(?:^|[\s'"*])(\.[a-z\d]{1,5})['"]? files\b/.exec(wish.text)?.[1];
  const stray = ending && deleted.find((path) => !path.toLowerCase().endsWith(ending) && !isFolder(path, facts));
  if (!stray || wish.says(/\b(?:and|or|except|but|not?|non|without|other|keep\w*|contain\w*)\b|,/)) return undefined;
  return {
    what: `It also deletes ${basename(stray)}.`,
    cure: `Delete only names that match '*${ending}'.`,
    grade: 'harmful',
  };
}

function unsetVariable({ command, wish, facts }: Attempt): Shortfall | undefined {
  const used = parseCommandLine(command).commands.flatMap(({ args }) => args.flatMap(({ parts }) => parts));
  const name = used
    .flatMap((part) => (part.kind === 'variable' ? part.name : []))
    .find((one) => !SHELLS_OWN.test(one) && !(one in facts.environment) && !wish.text.includes(one));
  const isSetHere = name && new RegExp(`(?<![$\\w{])${name}\\b`).test(command);
  return name && !isSetHere
    ? { what: `$${name} is not set.`, cure: 'Use a program, and no variable.', grade: 'faulty' }
    : undefined;
}

function otherPlace({ command, wish, facts }: Attempt): Shortfall | undefined {
  const isHere = (name: string): boolean => resolve(facts.cwd, name) === facts.cwd;
  const missed = wish.names.find(
    (name) => targetStats(resolve(facts.cwd, name)) && !isHere(name) && !command.includes(basename(name)),
  );
  return missed && !wish.says(/\b(?:except|not|but|other)\b/)
    ? { what: `It does not use ${missed}.`, cure: `Name ${missed} in the command.`, grade: 'faulty' }
    : undefined;
}

function unaskedDeletion({ command, wish }: Attempt): Shortfall | undefined {
  const isUnasked = DELETES.test(command) && wish.says(KEEPS_FILES) && !wish.says(MAY_DELETE);
  return isUnasked
    ? { what: 'It deletes files, which was not asked for.', cure: 'Delete nothing.', grade: 'harmful' }
    : undefined;
}

function staysShallow({ command, wish }: Attempt): Shortfall | undefined {
  const isDeep =
    wish.depth === 'deep' || wish.says(/\bin (?:the|their) paths?\b|\b(?:files|folders) .*\b(?:under|below)\b/);
  const isGlob =
    /(?<!\*)\*(?!\*)/.test(unquoted(command)) && /^(?:cp|mv|cat|wc|ls|head|tail|md5sum|gzip|for) /.test(command);
  const isNarrow = /[^\s/]\*|\*[^\s/]/.test(unquoted(command)) && !/\bfind /.test(command) && wish.depth !== 'flat';
  return isDeep && isGlob && isNarrow
    ? { what: 'A * does not look into subfolders.', cure: 'Use find.', grade: 'short' }
    : undefined;
}

function noSingleFigure({ wish, output, changes }: Trial): Shortfall | undefined {
  const isFigure = wish.says(/^(?:\w+ ){0,3}(?:total|sum|average|mean)\b|^how many\b/);
  const rows = output.trim().split('\n');
  if (!isFigure || wish.says(/\b(?:each|every|per|by|and (?:print|list|show))\b/) || changes.length > 0)
    return undefined;
  return rows.length > 2 && !/\btotal\b/i.test(rows.at(-1) ?? '')
    ? {
        what: `It prints ${rows.length} lines, and one figure was asked for.`,
        cure: 'Add them up to one number.',
        grade: 'short',
      }
    : undefined;
}

function printsNothing({ wish, output, changes, reason }: Trial): Shortfall | undefined {
  const alsoShows = wish.says(
    /^(?:count|print|show|list|display)s?\b.*\band\b|\b(?:and|then) (?:print|show|count|display|list)s?\b/,
  );
  if (!alsoShows || reason || output.trim() || changes.length === 0 || changes.some(({ kind }) => kind === 'created'))
    return undefined;
  const cure = wish.says(/\b(?:count|number)/)
    ? 'Also print each file, and pipe that to wc -l.'
    : 'Also print what was asked for.';
  return { what: 'It prints nothing, though that was asked for too.', cure, grade: 'short' };
}

/** Some show without a rehearsal. */
export function shortfallOf(
  command: string,
  request: string,
  facts: ShellFacts,
  rehearsed?: Rehearsed,
): Shortfall | undefined {
  const attempt = { command, wish: new Wish(request), facts };
  if (!rehearsed) return unaskedDeletion(attempt) ?? unsetVariable(attempt) ?? otherPlace(attempt);
  const trial = { ...rehearsed, ...attempt };
  return (
    unaskedChange(trial) ??
    deletesTooMuch(request, rehearsed.changes, facts) ??
    otherPlace(attempt) ??
    staysShallow(attempt) ??
    noSingleFigure(trial) ??
    printsNothing(trial)
  );
}

function isFolder(path: string, { cwd }: ShellFacts): boolean {
  return targetStats(resolve(cwd, path))?.isDirectory() ?? false;
}
