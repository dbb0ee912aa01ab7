import type { SimpleCommand } from '../syntax/command.js';
import { rejectedWords } from './blame.js';
import { type FailedLine, mentions, type Repair, repairOf, withFlag } from './failed-line.js';
import { destroys } from './meaning.js';
import {
  ASKS_FOR_VALUE,
  FORCING_FLAG,
  INTERPRETS,
  OFFERS_FLAG,
  ONLY_INFORMS,
  OVERRIDES,
  RUNS_OTHERS,
} from './signs.js';
import { USUAL_SUBCOMMANDS } from './vocabulary.js';

/** These take no value and say the same of every program, so an error that names one needs no English. */
const PLAIN_SWITCH = /(?<![\w-])(?:-[rRf]|--recursive|--force)(?![\w=-])/g;

const ANY_FLAG = /(?<![\w-])--?[a-z][\w-]*/gi;

/** The one flag that the error says is missing. */
export function offeredFlag(command: SimpleCommand, { text, output = [], exitCode }: FailedLine): Repair | undefined {
  const { name, program = '', args } = command;
  const typed = args.map((word) => word.text);
  // The message may be that of a program which this one started, and a word that is rejected is the fault.
  if (!name || exitCode === 0 || RUNS_OTHERS.has(program) || typed.includes('run')) return undefined;
  if (rejectedWords(command, output).length > 0 || output.some((row) => /^usage|\[-/i.test(row))) return undefined;
  const rows = output
    .flatMap((row) => row.split(/(?<=\)\.) (?=[A-Z])/))
    .filter((row) => !ONLY_INFORMS.test(row) && !ASKS_FOR_VALUE.test(row) && !/^\s/.test(row));
  const named = rows.flatMap((row) => {
    if (typed.some((word) => word.startsWith('-') && mentions(row, word))) return [];
    // The flag of another command.
    if (/[`'"]\w[\w ]* -/.test(row)) return [];
    const isOwn = program === 'git' ? !/\bgit [a-z]/.test(row) : row.startsWith(`${program}: `);
    // The other flags of a sentence that offers one are its rivals.
    return (OFFERS_FLAG.test(row) ? row.match(ANY_FLAG) : isOwn && row.match(PLAIN_SWITCH)) || [];
  });
  // Force loses work where the command deletes, sends or overwrites.
  const mayForce =
    ![program, ...typed].some((word) => destroys(word) || word === 'push') && !OVERRIDES.test(rows.join());
  const [flag, rival] = new Set(named.filter((one) => mayForce || !FORCING_FLAG.test(one)));
  if (!flag || rival || OVERRIDES.test(flag)) return undefined;
  const isScript = name.text.includes('/') || INTERPRETS.test(program);
  if (INTERPRETS.test(program) && typed[0]?.startsWith('-')) return undefined;
  const firstOperand = isScript ? -1 : args.findIndex((word) => !USUAL_SUBCOMMANDS.has(word.text));
  const anchor = (firstOperand < 0 ? args : args.slice(0, firstOperand)).at(-1) ?? name;
  return repairOf(withFlag(text, anchor, flag), `the error asks for ${flag}`);
}
