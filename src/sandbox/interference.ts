// Whether the sandbox had a hand in what a command did.
import { constants } from 'node:fs';
import { dirname } from 'node:path';
import { isAllowed, statsAt } from '../system/names.js';
import { isWithin, resolveLinks } from '../system/paths.js';
import type { Attempt } from './attempt.js';
import type { Line } from './line/line.js';
import { HIDDEN_VALUE, USES_SECRET } from './skip.js';
import type { Difference } from './view/changes.js';
import type { Trip } from './view/tripwires.js';

const TRIPS: Record<Trip['kind'], (path: string) => string> = {
  private: (path) => `it uses ${path}, which is hidden from a rehearsal`,
  channel: (path) => `it reaches another program through ${path}`,
  program: (path) => `it starts ${path}, which is not the same in a sandbox`,
  large: (path) => `it uses ${path}, which is too large to copy`,
  closed: (path) => `it uses ${path}, which is not in the sandbox`,
};

/** An overlay cannot rename a real folder or remove its own top, and before Linux 6.6 it cannot replace a folder. */
const OVERLAY_ERRORS =
  /cross-device link|hardlink different|EXDEV|resource busy|EBUSY|input\/output error|\bEIO\b|too large for defined data type|EOVERFLOW/i;

const ERRORS: [RegExp, string][] = [
  [OVERLAY_ERRORS, 'the sandbox cannot move or change those files'],
  [/read-only file system|EROFS/i, 'it writes where the sandbox is read-only'],
  [/\/dev\/tty|not a (tty|terminal)|inappropriate ioctl|no tty|terminal is required/i, 'it needs a person'],
  [
    /network is unreachable|could not resolve|name resolution|connection refused|ENETUNREACH|EAI_AGAIN|ECONNREFUSED/i,
    'it needs the network',
  ],
  [/no such process|ESRCH/i, 'it acts on running programs'],
  [
    /operation not (permitted|supported)|EPERM|function not implemented|bad system call|no new privileges|(owner|group).*invalid argument/i,
    'the sandbox forbids something that it does',
  ],
  [/dubious ownership|bad owner/i, 'owners differ in a sandbox'],
  [
    /(^|[\s'"‘])\/(proc|sys|dev)\/(?!null|std|fd\/).*(no such|denied)|(ENOENT|no such file).*['"]\/(proc|sys|dev)\//im,
    'it needs a device, or the state of the machine',
  ],
];

const FISH_FOLDERS = /\/(\.config|\.local\/share|\.cache)\/fish$|^\/tmp\/fish\.[^/]+$/;
const DENIED = /permission denied|EACCES/i;
const QUOTED_PATH = /['‘"]([^'’"]+)['’"]|: ([^:]+): Permission denied/;
const MAX_LINES = 2000;
const MAX_LINE_LENGTH = 500;

/** Whether a copy would do what the overlay could not. */
export function needsCopy(attempt: Attempt, line: Line): boolean {
  return OVERLAY_ERRORS.test(complaintsOf(attempt, line));
}

/** A search or a copy that only comes upon a hidden file still tells the truth about all the others. */
export function mayBeEmpty({ kind, path }: Trip, { onlySearches, onlyCopies, paths }: Line): boolean {
  return (
    (onlySearches || onlyCopies) && kind === 'private' && !paths.includes(path) && statsAt(path)?.isFile() === true
  );
}

/** Why the real run would go otherwise. `shown` words a path for the user. */
export function interferenceIn(
  attempt: Attempt,
  line: Line,
  cwd: string,
  shown: (path: string) => string,
): string | undefined {
  const { trips, differences, output } = attempt;
  const trip = trips.find(({ kind }) => kind !== 'closed') ?? trips[0];
  if (attempt.calledOut) return 'it needs the network';
  if (trip) return TRIPS[trip.kind](shown(trip.path));
  if (attempt.emptied?.[0] && !line.onlyCopies && differences.length > 0)
    return TRIPS.private(shown(attempt.emptied[0]));
  if (attempt.askedPerson) return 'it needs a person';
  if (attempt.leftProcess) return 'it leaves a program running';
  if (output.includes(HIDDEN_VALUE)) return USES_SECRET;
  const complaints = complaintsOf(attempt, line);
  const error = ERRORS.find(([pattern]) => pattern.test(complaints));
  if (error) return error[1];
  if (complaints.split('\n').some((text) => DENIED.test(text) && !isReallyDenied(text, cwd)))
    return 'rights differ in a sandbox';
  const linked = differences.find(({ kind, before }) => kind === 'changed' && before?.isFile() && before.nlink > 1);
  if (linked) return `${shown(linked.path)} has other names, which would change with it`;
  const foreign = differences.find((difference) => !isReallyAllowed(difference));
  return foreign && `${shown(foreign.path)} is another user's, and rights differ in a sandbox`;
}

/** In a sandbox every other user's files belong to `nobody`, and the copies of their folders to the user. */
export function showsFalseOwners({ output }: Attempt, { showsOwners, paths }: Line, cwd: string): boolean {
  const isForeign = (path: string): boolean => (statsAt(path)?.uid ?? process.geteuid?.()) !== process.geteuid?.();
  return showsOwners && (/\b(nobody|nogroup|65534)\b/.test(output) || [cwd, ...paths].some(isForeign));
}

/** A new fish makes its own folders where it finds none. */
export function withoutShellsOwn(differences: Difference[], program: string): Difference[] {
  const isFolder = ({ kind, after }: Difference): boolean => kind === 'created' && after?.isDirectory() === true;
  const own = program === 'fish' ? differences.filter((one) => isFolder(one) && FISH_FOLDERS.test(one.path)) : [];
  const isOnTheWay = (one: Difference): boolean => isFolder(one) && own.some(({ path }) => isWithin(path, one.path));
  const others = differences.filter((one) => !isOnTheWay(one));
  return differences.filter((one) => !isOnTheWay(one) || others.some(({ path }) => isWithin(path, one.path)));
}

/** The start and the end of each stream that may hold errors. */
function complaintsOf({ errors, silenced, output }: Attempt, { mixesStreams }: Line): string {
  return [errors, silenced, mixesStreams ? output : '']
    .map((text) => text.split('\n'))
    .flatMap((lines) =>
      lines.length > 2 * MAX_LINES ? [...lines.slice(0, MAX_LINES), ...lines.slice(-MAX_LINES)] : lines,
    )
    .map((text) =>
      text.length > 2 * MAX_LINE_LENGTH ? text.slice(0, MAX_LINE_LENGTH) + text.slice(-MAX_LINE_LENGTH) : text,
    )
    .join('\n');
}

/** A user keeps all rights in a sandbox. Root loses those over other users' files. */
function isReallyDenied(complaint: string, cwd: string): boolean {
  if (process.geteuid?.() !== 0) return true;
  const [, quoted, bare] = QUOTED_PATH.exec(complaint) ?? [];
  try {
    const path = resolveLinks(quoted ?? bare ?? '', cwd);
    return statsAt(path)?.isFile() === true && statsAt(path)?.uid === 0 && !isAllowed(path, constants.X_OK);
  } catch {
    return false;
  }
}

/** A copy of another's file is the user's own, and would let them do what the real one does not. */
function isReallyAllowed({ path, before, after }: Difference): boolean {
  const user = process.geteuid?.();
  if (!before || user === 0 || before.uid === user) return true;
  if (after)
    return (
      before.isFile() &&
      ((after.mode ^ before.mode) & 0o077) === 0 &&
      isAllowed(path, constants.W_OK) &&
      after.mtimeMs > before.mtimeMs + 1
    );
  const isSticky = ((statsAt(dirname(path))?.mode ?? 0) & 0o1000) !== 0;
  return !isSticky && isAllowed(dirname(path), constants.W_OK);
}
