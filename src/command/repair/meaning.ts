// Words that are close in spelling and far apart in meaning. Programs suggest by spelling alone: cargo answers
// `unpublish` with `publish`, and kubectl `undelete` with `delete`.
import { nearest } from '../../core/nearest.js';
import { namesIn } from '../syntax/flags.js';
import { SYNONYMS, USUAL_SUBCOMMANDS } from './vocabulary.js';

/** Each word on the left is an opposite of each on the right. */
const OPPOSITES = sidesOf([
  'install add create new i / uninstall deinstall remove delete del rm purge erase destroy drop',
  'start up run resume / stop down kill pause suspend',
  'push upload send / pull fetch download receive',
  'enable / disable mask',
  'mount / umount',
  'allow accept approve grant / deny reject block revoke',
  'continue / abort quit skip',
  'plan / apply destroy',
  'save backup dump / load restore',
  'get / set put',
  'read / write',
  'open / close',
  'show / hide',
  'commit migrate deploy / rollback revert',
  'undo / redo',
  'ours / theirs',
  'soft / hard',
  'true yes on / false no off',
]);

/** The same for parts of a word: `encrypt`, `ifup`, `login`, `import`. */
const OPPOSITE_PARTS = sidesOf([
  'en in im at re / un de dis ex out',
  'up / down',
  'on / off',
  'min / max',
  'pre / post',
  'with / without',
]);

/** These turn a word round from any place in it: `unpack`, `gunzip`, `--no-verify`. */
const NEGATIONS = namesIn('un de dis no non anti no- not- non- skip- without-');

const DESTROYS = new Set(
  namesIn(`rm rmi rmdir remove delete del purge prune erase wipe shred destroy drop truncate reset clean clear kill
    killall pkill halt reboot poweroff shutdown uninstall autoremove unpublish dd mkfs force hard`),
);

const MAX_WORD_LENGTH = 60;

/** Whether `typed` is an opposite of `other`, or is as likely a slip for one as for `other`. */
export function turnsRound(typed: string, other: string): boolean {
  const [from, to] = [bare(typed), bare(other)];
  if (from === to || Math.max(from.length, to.length) > MAX_WORD_LENGTH) return false;
  const opposites = oppositesOf(to);
  const alike = [to, ...opposites.flatMap(oppositesOf)];
  // The first wins a tie. A word that is made up here may not exist, so it has to be nearer.
  const words = [...opposites, ...alike, ...(to.length > 2 ? madeUpOpposites(to) : [])];
  const meant = nearest(from, words, from.length > 5 ? 2 : from.length > 2 ? 1 : 0);
  return meant !== undefined && !alike.includes(meant);
}

/** Whether a mistyped word may be taken for `guess`, when the `rivals` could be meant too. */
export function isFairGuess(typed: string, guess: string, rivals: readonly string[] = []): boolean {
  const [from, to] = [bare(typed), bare(guess)];
  if (turnsRound(from, to) || changesPart(from, to)) return false;
  // `unstart` means something, and not `unstar`.
  const stem = from.replace(/^(?:un|de|dis)/, '');
  if (stem !== from && USUAL_SUBCOMMANDS.has(stem) && !to.includes(stem)) return false;
  // A usual verb is no slip: `remove` is not `remote`.
  const alike = oppositesOf(from).flatMap(oppositesOf);
  if (from.length > 3 && alike.length > 0 && !alike.includes(to) && !to.startsWith(from)) return false;
  if (!partsOf(to).some((part) => destroys(part) && !partsOf(from).includes(part))) return true;
  // What destroys takes a plain slip: `move` is not `remove`, nor `rn` `rm`, nor `preset` `reset`.
  if (from.slice(1) === to && from[0] !== to[0]) return false;
  const others = rivals.filter((rival) => rival !== guess).map(bare);
  return to.length > 2 ? nearest(from, [...others, to], 1) === to : from === [...to].reverse().join('');
}

/** The word among a program's own for what `typed` means: apt has `remove` for `uninstall`. */
export function synonymAmong(typed: string, names: readonly string[]): string | undefined {
  return SYNONYMS.find((row) => row.includes(typed))?.find((name) => name !== typed && names.includes(name));
}

export function destroys(word: string): boolean {
  return DESTROYS.has(word);
}

/** `deploy:dry` is not `deploy`, nor `deploy:eu` `deploy:us`. */
function changesPart(from: string, to: string): boolean {
  const [typed, given] = [partsOf(from), partsOf(to)];
  if (typed.length === 1 || nearest(from, [to], 1)) return false;
  return typed.some((part) => !nearest(part, given) && !to.includes(part));
}

function oppositesOf(word: string): string[] {
  return OPPOSITES.flatMap(([one, opposite]) => (one === word ? opposite : []));
}

function madeUpOpposites(word: string): string[] {
  const swaps = [
    ...OPPOSITES.filter(([one]) => one.length > 1),
    ...OPPOSITE_PARTS,
    ...NEGATIONS.flatMap((negation): [string, string][] => [
      ['', negation],
      [negation, ''],
    ]),
  ];
  const fitting = swaps.filter(([part]) => word.includes(part));
  return fitting.flatMap(([part, opposite]) =>
    [...word.matchAll(new RegExp(part, 'g'))].flatMap(({ index }) => {
      const madeUp = word.slice(0, index) + opposite + word.slice(index + part.length);
      // `rin` is a slip for `run`, whereas `unstall` is none for `install`.
      return index > 0 && nearest(madeUp, [word], 1) ? [] : madeUp;
    }),
  );
}

/** Every pair of a word and an opposite, both ways round. */
function sidesOf(rows: string[]): [string, string][] {
  return rows.flatMap((row) => {
    const [left = [], right = []] = row.split('/').map((side) => namesIn(side));
    return left.flatMap((one) =>
      right.flatMap((other): [string, string][] => [
        [one, other],
        [other, one],
      ]),
    );
  });
}

function bare(word: string): string {
  return word.replace(/^-+/, '').toLowerCase();
}

function partsOf(word: string): string[] {
  return word.split(/[-_:]/);
}
