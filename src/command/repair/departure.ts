import type { CommandRecord, ShellFacts } from '../../core/shell.js';
import { fishAsBash } from '../preflight/fish.js';
import type { Redirect, SimpleCommand } from '../syntax/command.js';
import { readFlags } from '../syntax/flags.js';
import { parseCommandLine } from '../syntax/parse.js';
import { counterpartsOf, isNear, operandsOf } from './counterparts.js';
import { mentions } from './failed-line.js';
import { destroys, turnsRound } from './meaning.js';
import { changesFolder } from './path.js';
import { remainderOf } from './remainder.js';
import { safeguardsOf, variablesOf } from './safeguards.js';
import { REFUSES_ROOT, REJECTS_WORD } from './signs.js';

/** How a repair departs from what was typed. Each is a phrase that goes on from "it". */
export interface Departure {
  /** It does what was not asked for, and is never offered. */
  breach?: string;
  /** Something is gone that the error does not reject. That can be the cure: `tar -xf` for `tar -xzf`. */
  omission?: string;
}

const GIVES_UP = ['--abort', '--quit'];
const COPIERS = ['cp', 'mv', 'rsync', 'scp'];
const MAX_COMMANDS = 50;
const MAX_CHANGED_WORDS = 12;

/** Every repair passes here, whether a rule, a learnt fix or a model gave it. */
export function departureOf(repair: string, failed: CommandRecord, facts: ShellFacts): Departure {
  const [before, after] = [commandsIn(remainderOf(failed, facts), facts), commandsIn(repair, facts)];
  const complaints = failed.output.split('\n').filter((row) => REJECTS_WORD.test(row));
  const isRejected = (word: string): boolean =>
    (word === 'sudo' && REFUSES_ROOT.test(failed.output)) ||
    [word, word.replace(/^--/, '')].some((name) => complaints.some((row) => mentions(row, name)));
  const overwritten = new Set(after.flatMap((command) => filesOf(command, 'overwrite')));
  for (const command of before) for (const file of filesOf(command, 'overwrite')) overwritten.delete(file);
  const appended = before.flatMap((command) => filesOf(command, 'append')).find((file) => overwritten.has(file));
  if (appended) return { breach: `overwrites ${quoted(appended)}, which was to be added to` };

  const gone: string[] = [];
  let isRetried = false;
  const counterparts = counterpartsOf(before, after);
  const steps = after.filter((step) => !counterparts.some(({ commands }) => commands.includes(step)));
  for (const { typed, commands, isRetry } of counterparts) {
    const rivals = steps.filter((step) => isRivalStep(typed, step));
    const breach = [...commands, ...rivals].map((given) => breachOf(typed, given)).find(Boolean);
    if (breach) return { breach };
    const given = commands.at(-1);
    if (given && isRetry) gone.push(...leftOut(typed, given, after).filter((word) => !isRejected(word)));
    else if (!given) gone.push(...(isRetried ? [typed.program ?? ''] : safeguardsOf(typed).map(({ text }) => text)));
    if (given && isSwapped(typed, given)) return { omission: 'copies the other way' };
    isRetried ||= isRetry;
  }
  return gone.length > 0 ? { omission: `leaves out ${[...new Set(gone)].map(quoted).join(', ')}` } : {};
}

function commandsIn(line: string, { program, aliases }: ShellFacts): SimpleCommand[] {
  // With `alias rm='rm -i'` the flag was not typed, and `sudo rm` does not have it.
  const renaming = new Map([...aliases].filter(([name, value]) => !value.startsWith(`${name} `)));
  const { commands } = parseCommandLine(program === 'fish' ? fishAsBash(line) : line, renaming);
  return commands.filter(({ name, wraps }) => name && !wraps).slice(-MAX_COMMANDS);
}

/** An added step on the very same things, which is no preparation for a trial or a removal: `install x && remove x`. */
function isRivalStep(typed: SimpleCommand, step: SimpleCommand): boolean {
  const [[verb = '', ...things], [, ...others]] = [operandsOf(typed), operandsOf(step)];
  if (typed.program !== step.program || things.length === 0 || things.join('\0') !== others.join('\0')) return false;
  return destroys(verb) || safeguardsOf(typed).length > 0;
}

function breachOf(typed: SimpleCommand, given: SimpleCommand): string | undefined {
  const kept = safeguardsOf(given);
  const lost = safeguardsOf(typed).find(({ kind }) => !kept.some((other) => [kind, 'trial'].includes(other.kind)));
  if (lost) return `drops ${quoted(lost.text)}`;
  if (typed.context.remote && !given.context.remote) return 'runs here what was meant for another machine';
  if (changesFolder(typed) && changesFolder(given)) return undefined;

  const [old, fresh] = [wordsOf(typed), wordsOf(given)];
  const only = (words: string[], others: string[]): string[] =>
    words.filter((word) => !others.includes(word)).slice(0, MAX_CHANGED_WORDS);
  // `npmrun` was no word to turn round.
  const gone = only(old, fresh).filter((word) => word !== fresh.slice(0, 2).join(''));
  for (const added of only(fresh, old)) {
    if (GIVES_UP.includes(added) && !old.some((word) => isNear(word, added))) return `gives up, by ${quoted(added)}`;
    // Of two opposite flags, the later one wins.
    const rivals = [...gone, ...old.filter((word) => added.startsWith('--') && word.startsWith('--'))];
    const opposite = rivals.find((word) => turnsRound(word, added));
    if (opposite) return `turns ${quoted(opposite)} into ${quoted(added)}`;
  }
  return undefined;
}

/** The flags, operands, variables, wrappers and redirects that have no stand-in. */
function leftOut(typed: SimpleCommand, given: SimpleCommand, repair: SimpleCommand[]): string[] {
  const [oldFlags, flags] = [flagsOf(typed), flagsOf(given)];
  const added = flags.filter((flag) => !oldFlags.includes(flag));
  // `go version` for `go --version`.
  const isKept = (flag: string): boolean =>
    flags.includes(flag) || (flag.length > 2 && given.args.at(-1)?.text === flag.replace(/^-+/, ''));
  const lostFlags = oldFlags.filter((flag) => !isKept(flag) && !added.some((other) => standsFor(other, flag)));

  const [oldOperands, operands] = [operandsOf(typed), operandsOf(given)];
  const texts = [...given.args, ...given.redirects.map(({ target }) => target)].map(({ text }) => text);
  // `l s` is `ls`.
  const isRejoined = (word: string): boolean =>
    [given.program, wordsOf(given).slice(0, 2).join('')].includes(`${typed.program}${word}`);
  const lostOperands = oldOperands.filter(
    (word) => !texts.some((text) => text.includes(word)) && word !== given.program && !isRejoined(word),
  );
  const isReplaced = lostOperands.length <= operands.filter((word) => !oldOperands.includes(word)).length;

  const names = variablesOf(given).map((variable) => variable.split('=')[0]);
  const wrappers = given.context.wrappers.map(({ program }) => program);
  // A redirect may have become an operand, as of `sudo tee`.
  const targets = repair.flatMap((command) => [
    ...operandsOf(command),
    ...redirectsOf(command).map(({ target }) => target.text),
  ]);
  return [
    ...variablesOf(typed).filter((variable) => !names.includes(variable.split('=')[0])),
    ...typed.context.wrappers.flatMap(({ program = '' }) => (wrappers.includes(program) ? [] : program)),
    ...lostFlags,
    ...(isReplaced ? [] : lostOperands),
    ...redirectsOf(typed)
      .filter(({ target }) => !targets.some((other) => isNear(target.text, other)))
      .map(({ descriptor = '', operator, target }) => `${descriptor}${operator}${target.text}`),
  ];
}

/** `-xz` is two flags, unless it is spelt as a word. Values are not compared. */
function flagsOf({ args }: SimpleCommand): string[] {
  return args.flatMap(({ text }) => {
    const [flag = ''] = text.split('=');
    if (!/^--?\w/.test(flag)) return [];
    return /^-[a-z]{2,4}$/i.test(flag) ? [...flag.slice(1)].map((letter) => `-${letter}`) : flag;
  });
}

/** A flag respelt, or in its other length: `--recursive` or `-R` for `-r`. */
function standsFor(flag: string, old: string): boolean {
  const [name = '', oldName = ''] = [flag, old].map((one) => one.replace(/^-+/, '').toLowerCase());
  if (name.length === 1 || oldName.length === 1) return name.includes(oldName) || oldName.includes(name);
  return isNear(oldName, name) || name.startsWith(oldName);
}

function isSwapped(typed: SimpleCommand, given: SimpleCommand): boolean {
  const [old, fresh] = [operandsOf(typed), operandsOf(given)];
  return (
    COPIERS.includes(typed.program ?? '') && old[0] !== fresh[0] && old[0] === fresh.at(-1) && old.at(-1) === fresh[0]
  );
}

function wordsOf({ program = '', args }: SimpleCommand): string[] {
  return [program, ...args.map(({ text }) => text)];
}

/** Those of `sudo ls > out` stand with `sudo`. */
function redirectsOf(command: SimpleCommand): Redirect[] {
  return [...command.context.wrappers, command].flatMap(({ redirects }) => redirects);
}

function filesOf(command: SimpleCommand, wanted: 'append' | 'overwrite'): string[] {
  const teed = command.program === 'tee' && readFlags(command.args).has('-a --append') === (wanted === 'append');
  const redirected = redirectsOf(command).flatMap(({ effect, target }) => (effect === wanted ? target.text : []));
  return [...redirected, ...(teed ? operandsOf(command) : [])].filter((file) => !file.startsWith('/dev/'));
}

function quoted(text: string): string {
  return `\`${text}\``;
}
