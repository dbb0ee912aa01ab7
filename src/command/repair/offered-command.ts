import type { SimpleCommand, Word } from '../syntax/command.js';
import { type FailedLine, type Repair, spanOf, withFlag } from './failed-line.js';
import { destroys } from './meaning.js';
import { asRoot } from './permission.js';
import { HAS_BLANK, OFFERS_COMMAND, ONLY_INFORMS, PACKAGE_MANAGERS, REPLACES_COMMAND } from './signs.js';

const QUOTED = /`([^`]+)`|'([^']+)'|"([^"]+)"/g;
/** An offer is one plain command. With any operator or expansion it is not taken from a program's output. */
const PLAIN = /^[\w@%+=:,./ -]+$/;

/** The one command that the program's own message says to run: in place of the failed one, or before it. */
export function offeredCommand({ text, commands, output = [] }: FailedLine): Repair | undefined {
  const [command, ...others] = commands.filter(({ wraps }) => !wraps);
  if (!command?.program || others.length > 0) return undefined;
  const offers = offersIn(output).filter((offer) => {
    const [name = '', ...rest] = wordsOf(offer);
    return rest.length > 0 && (name === command.program || PACKAGE_MANAGERS.has(name));
  });
  // Among several, the choice is the user's or the model's.
  const [offer, ...rivals] = new Set(offers);
  if (!offer || rivals.length > 0 || HAS_BLANK.test(offer) || !PLAIN.test(offer)) return undefined;
  const [outermost = command] = command.context.wrappers;
  const hasSudo = command.context.wrappers.some(({ program }) => program === 'sudo');
  const [name, ...words] = wordsOf(offer);
  const reason = 'the error message suggests it';
  if (name !== command.program) {
    return { command: `${hasSudo && !offer.startsWith('sudo ') ? 'sudo ' : ''}${offer} && ${text}`, reason };
  }
  const typed = command.args.map((word) => word.text);
  const [subcommand = ''] = words;
  const isSameJob = !subcommand.startsWith('-') && typed.includes(subcommand);
  const isSuccessor = output.some((row) => row.includes(offer) && REPLACES_COMMAND.test(row));
  const replaces = isSameJob || isSuccessor;
  const own = replaces ? merged(text, command, words, isSameJob) : firstStep(text, command, words);
  if (!own) return undefined;
  const elevated = offer.startsWith('sudo ') && !hasSudo ? asRoot(own, outermost, 'sudo') : own;
  return { command: replaces ? elevated : `${elevated} && ${text}`, reason };
}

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

/** What is quoted after a word such as "run", and the lines that stand below a sentence with one. */
function offersIn(output: string[]): string[] {
  const offers: string[] = [];
  let isAnnounced = false;
  for (const whole of output) {
    const row = whole.replace(/^(?:hint:|npm (?:error|ERR!))/, '');
    const bare = row.replace(/\s+#.*/, '').trim();
    if (!bare) continue;
    const cue = OFFERS_COMMAND.exec(row);
    if (isAnnounced && /^\s|^sudo /.test(row)) {
      if (!ONLY_INFORMS.test(bare)) offers.push(bare);
      continue;
    }
    const isOffer = cue !== null && !ONLY_INFORMS.test(row);
    const quoted = isOffer ? [...row.slice(cue.index).matchAll(QUOTED)] : [];
    offers.push(...quoted.map((found) => found[1] ?? found[2] ?? found[3] ?? ''));
    isAnnounced = isOffer && quoted.length === 0;
  }
  return offers;
}
