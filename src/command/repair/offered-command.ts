import type { FailedLine, Repair } from './failed-line.js';
import { HAS_BLANK, OFFERS_COMMAND, ONLY_INFORMS, PACKAGE_MANAGERS } from './signs.js';

const QUOTED = /`([^`]+)`|'([^']+)'|"([^"]+)"/g;
/** An offer is one plain command. With any operator or expansion it is not taken from a program's output. */
const PLAIN = /^[\w@%+=:,./ -]+$/;

/** The one command that the program's own message says to run: in place of the failed one, or before it. */
export function offeredCommand({ text, commands, output = [] }: FailedLine): Repair | undefined {
  const [command, ...others] = commands.filter(({ wraps }) => !wraps);
  if (!command?.program || others.length > 0) return undefined;
  const { program, args, context } = command;
  const offers = offersIn(output).filter((offer) => {
    const [name = '', ...rest] = wordsOf(offer);
    return rest.length > 0 && (name === program || PACKAGE_MANAGERS.has(name));
  });
  // Among several, the choice is the user's or the model's.
  const [offer, ...rivals] = new Set(offers);
  if (!offer || rivals.length > 0 || HAS_BLANK.test(offer) || !PLAIN.test(offer)) return undefined;
  const [name, subcommand] = wordsOf(offer);
  const isOwn = name === program;
  const asRoot = context.wrappers[0]?.program === 'sudo' && !offer.startsWith('sudo ') ? `sudo ${offer}` : offer;
  const replaces = isOwn && subcommand === args[0]?.text;
  return { command: replaces ? asRoot : `${asRoot} && ${text}`, reason: 'the error message suggests it' };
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
