import { basename } from 'node:path';
import { nearest } from '../../core/nearest.js';
import type { SimpleCommand } from '../syntax/command.js';

/** The commands of a repair that do the job of one that failed. */
export interface Counterparts {
  typed: SimpleCommand;
  commands: SimpleCommand[];
  /** They are that command again, mended, and no other way to its end. */
  isRetry: boolean;
}

type Likeness = (failed: SimpleCommand, other: SimpleCommand) => boolean;

const isSame: Likeness = (failed, other) =>
  failed.program === other.program && operandsOf(failed)[0] === operandsOf(other)[0];

const isRespelt: Likeness = (failed, other) => {
  const [typed, given] = [operandsOf(failed), operandsOf(other)];
  if (!isNear(failed.program, other.program)) return false;
  return typed.length === 0 || given.length === 0 || typed.some((word) => given.some((one) => isNear(word, one)));
};

const hasProgram: Likeness = (failed, other) => failed.program === other.program;

const sharesName: Likeness = (failed, other) => {
  const namesOf = (command: SimpleCommand): string[] =>
    [command.program ?? '', ...operandsOf(command)].map((name) => basename(name));
  const names = new Set(namesOf(other));
  return namesOf(failed).some((name) => names.has(name));
};

/** The closest first. */
const LIKENESSES = [isSame, isRespelt, hasProgram, sharesName];

/** For each failed command, the likest only: beside that command itself, another of its program is a step before it. */
export function counterpartsOf(failed: SimpleCommand[], repair: SimpleCommand[]): Counterparts[] {
  const pairs = repair.flatMap((given, index) => {
    const all = failed.map((typed) => ({ typed, given, rank: rankOf(typed, given) }));
    // Steps are put before a line, so its own commands keep their places from the end.
    const inPlace = all[index - repair.length + failed.length];
    return likestOf(all).map((pair) => ({ ...pair, isInPlace: pair === inPlace }));
  });
  return failed.map((typed) => {
    const likest = likestOf(pairs.filter((pair) => pair.typed === typed));
    const own = likest.filter(
      ({ given, isInPlace }) => isInPlace || !pairs.some((pair) => pair.given === given && pair.isInPlace),
    );
    const commands = (own.length > 0 ? own : likest).map(({ given }) => given);
    const likeness = LIKENESSES[likest[0]?.rank ?? -1];
    return {
      typed,
      commands: likeness === isSame ? commands : commands.slice(-1),
      isRetry: likeness === isSame || likeness === isRespelt,
    };
  });
}

function rankOf(typed: SimpleCommand, given: SimpleCommand): number {
  return LIKENESSES.findIndex((isLike) => isLike(typed, given));
}

function likestOf<Pair extends { rank: number }>(pairs: Pair[]): Pair[] {
  const best = Math.min(...pairs.map(({ rank }) => rank).filter((rank) => rank >= 0));
  return pairs.filter(({ rank }) => rank === best);
}

export function operandsOf({ args }: SimpleCommand): string[] {
  return args.map(({ text }) => text).filter((text) => !text.startsWith('-'));
}

/** Long words, such as a commit's message, are not spelt out against each other. */
export function isNear(one = '', other = ''): boolean {
  return one === other || (one.length < 100 && nearest(one, [other]) !== undefined);
}
