import { join } from 'node:path';
import { isExecutable } from '../../system/programs.js';
import { isBuiltin } from '../preflight/builtins.js';
import { findExecutable, pathFolders } from '../preflight/executables.js';
import type { SimpleCommand, Word } from '../syntax/command.js';
import { type FailedLine, type Repair, repairOf, spanOf, withFlag } from './failed-line.js';
import { destroys } from './meaning.js';
import { asRoot } from './permission.js';
import { safeguardsOf } from './safeguards.js';
import {
  FORCING_FLAG,
  HAS_BLANK,
  OFFERS_COMMAND,
  ONLY_INFORMS,
  OVERRIDES,
  PACKAGE_MANAGERS,
  READS_FILES,
  REPLACES_COMMAND,
} from './signs.js';

const QUOTED = /`[^`]+`|'[^']+'|"[^"]+"/g;
/** An offer is one plain command. With any operator or expansion it is not taken from a program's output. */
const PLAIN = /^[\w@%+=:,./ -]+$/;
const INSTALLS = /^(?:sudo )?\S+ (?:install|add|-S|-iA?) \w\S*$/;

/** The one command that the program's own message says to run: in place of the failed one, or before it. */
export function offeredCommand({ text, commands, output = [], facts }: FailedLine): Repair | undefined {
  const [command, ...others] = commands.filter(({ wraps }) => !wraps);
  if (!command?.program || others.length > 0) return undefined;
  const showsFiles = READS_FILES.has(command.program);
  // One of the project's programs may send the user to another, since it could as well have run that itself.
  const isProjects = (path = ''): boolean => /^(?:\.\/|\w+\/)[\w-]+$/.test(path) && isExecutable(join(facts.cwd, path));
  const offers = offersIn(output, command).filter((offer) => {
    const [name = '', ...rest] = wordsOf(offer);
    const isHelper =
      PACKAGE_MANAGERS.has(name) || (isProjects(name) && isProjects(command.name?.text) && !rest.some(destroysAny));
    return rest.length > 0 && (name === command.program || (isHelper && !showsFiles));
  });
  // Among several for the same job, the choice is the user's or the model's.
  const again = offers.filter((offer) => wordsOf(offer)[1] === command.args[0]?.text);
  const [offer, ...rivals] = new Set(again.length > 0 ? again : offers);
  if (!offer || rivals.length > 0 || HAS_BLANK.test(offer) || !PLAIN.test(offer)) return undefined;
  const [outermost = command] = command.context.wrappers;
  const hasSudo = command.context.wrappers.some(({ program }) => program === 'sudo');
  const [name, ...words] = wordsOf(offer);
  const reason = 'the error message suggests it';
  if (name !== command.program) {
    return { command: `${hasSudo && !offer.startsWith('sudo ') ? 'sudo ' : ''}${offer} && ${text}`, reason };
  }
  const typed = command.args.map((word) => word.text);
  const added = words.filter((word) => word.startsWith('-') && !typed.includes(word));
  const mayForce = !words.some((word) => destroys(word) || word === 'push');
  const isTrial = safeguardsOf(command).some(({ kind }) => kind === 'trial');
  if (!isTrial && added.some((flag) => OVERRIDES.test(flag) || (!mayForce && FORCING_FLAG.test(flag))))
    return undefined;
  const [subcommand = ''] = words;
  const isSameJob = !subcommand.startsWith('-') && typed.includes(subcommand);
  const row = output.findIndex((one) => one.includes(offer));
  const isRedone = subcommand === `re${typed[0]}` && !typed.some((word) => word.startsWith('-'));
  const isSuccessor = isRedone || REPLACES_COMMAND.test(output.slice(Math.max(0, row - 1), row + 1).join());
  const replaces = isSameJob || isSuccessor;
  const own = replaces ? merged(text, command, words, isSameJob) : firstStep(text, command, words);
  if (!own) return undefined;
  const elevated = offer.startsWith('sudo ') && !hasSudo ? asRoot(own, outermost, 'sudo') : own;
  return { command: replaces ? elevated : `${elevated} && ${text}`, reason };
}

/**
 * The package that the system's command-not-found handler names, in any language. It must be called as the program
 * is, since a handler also lists the packages of programs with a like name.
 */
export function offeredPackage({ name }: SimpleCommand, failed: FailedLine): Repair | undefined {
  const { text, output = [], facts, line } = failed;
  const program = name?.value ?? '/';
  const isOwn = facts.aliases.has(program) || facts.functions.has(program) || isBuiltin(program, facts.program);
  const isAlone = line.commands.filter(({ wraps }) => !wraps).length === 1;
  if (!isAlone || isOwn || program.includes('/') || findExecutable(program, pathFolders(facts))) return undefined;
  const offers = output
    .map((row) =>
      row
        .replace(/\s+#.*|^.*: /g, '')
        .trim()
        .replace(/\s+/g, ' '),
    )
    .filter((row) => PLAIN.test(row) && PACKAGE_MANAGERS.has(wordsOf(row)[0] ?? '') && INSTALLS.test(row));
  const named = offers.filter((offer) => offer.split(/[ ./]/).at(-1) === program);
  const [offer, rival] = new Set(named);
  return repairOf(offer && !rival && `${offer} && ${text}`, `the system has a package for ${program}`);
}

const destroysAny = (word: string): boolean => word.split(':').some(destroys);

/** The offer, run as the failed command was: by the same user, and with the same variables. */
function firstStep(line: string, { name, args }: SimpleCommand, offer: string[]): string | undefined {
  // A flag before the subcommand, such as git's -C, may say where the program is to work.
  const hasOwnFlag = args[0]?.text.startsWith('-') && args.length > 1 && args[0].text !== offer[0];
  return name?.end && !hasOwnFlag ? `${line.slice(0, name.end)} ${offer.join(' ')}` : undefined;
}

/** The line with the offer's words worked in. A program leaves out of its offer whatever else was typed. */
function merged(line: string, { args }: SimpleCommand, offer: string[], isSameJob: boolean): string | undefined {
  const start = isSameJob ? args.findIndex(({ text }) => text === offer[0]) : 0;
  let shared = 0;
  while (shared < offer.length && args[start + shared]?.text === offer[shared]) shared++;
  // `git stash drop` is another job than `git stash`.
  if (isSameJob && destroys(offer[shared] ?? '')) return undefined;
  // `git branch -D` for `-d`.
  const isOffered = (word: string): boolean =>
    offer.slice(shared).some((other) => other === word || (/^-\w$/.test(word) && other === word.toUpperCase()));
  const later = args.slice(start + shared);
  const kept = later.filter(({ text }, index) => !isOffered(text) && (isSameJob || index > 0));
  // A word after a flag may be its value. Any other is an operand, which the offer is not about.
  const isFlag = (word?: Word): boolean => !!word && kept.includes(word) && /^-(?!-$)/.test(word.text);
  if (!kept.every((word) => isFlag(word) || isFlag(later[later.indexOf(word) - 1]))) return undefined;

  const [head, ...tail] = isSameJob ? ['', ...offer.slice(shared)] : offer;
  const last = args.at(-1);
  let result = last && (tail.length > 0 ? withFlag(line, last, tail.join(' ')) : line);
  for (const word of later.filter((word) => !kept.includes(word)).reverse()) {
    const span = spanOf(line, word);
    if (!result || !span) return undefined;
    const replacement = word === args[0] && head ? ` ${head}` : '';
    result = result.slice(0, span.start).trimEnd() + replacement + result.slice(span.end);
  }
  return result;
}

function wordsOf(offer: string): string[] {
  return offer.replace(/^sudo /, '').split(' ');
}

/**
 * What is quoted after a word such as "run", and the lines that stand below a sentence with one. The failed command
 * with more words is an offer in any language.
 */
function offersIn(output: string[], { program, args }: SimpleCommand): string[] {
  const isAgain = (text: string): boolean =>
    text.startsWith(`${program} ${args[0]?.text} -`) && !ONLY_INFORMS.test(text);
  if (output.some((row) => /^usage:/i.test(row))) return [];
  const offers: string[] = [];
  let isAnnounced = false;
  let informs = false;
  for (const row of output) {
    const bare = row.replace(/\s+#.*/, '').trim();
    if (!bare) continue;
    const cue = OFFERS_COMMAND.exec(row);
    if (isAnnounced && /^\s|^sudo /.test(row)) {
      if (!ONLY_INFORMS.test(bare)) offers.push(bare);
      continue;
    }
    const isOffer = cue !== null && !ONLY_INFORMS.test(row);
    const quoted = [...row.slice(isOffer ? cue.index : 0).matchAll(QUOTED)].map(([found]) => found.slice(1, -1));
    if (isOffer) offers.push(...quoted);
    else if (!informs && !ONLY_INFORMS.test(row)) offers.push(...[bare, ...quoted].filter(isAgain));
    isAnnounced = isOffer && quoted.length === 0;
    if (/^\S/.test(row)) informs = ONLY_INFORMS.test(row);
  }
  return offers;
}
