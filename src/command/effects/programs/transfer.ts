import { basename } from 'node:path';
import type { Arguments } from '../../syntax/flags.js';
import { plainWord } from '../../syntax/word.js';
import { type Call, followed, knownFlags, pathsIn, single, unfollowed } from '../call.js';

import { childOf } from '../scope.js';
import { saveLinkBeforeSlash } from './remove.js';

const INTO = '-t --target-directory';
const COMMON = '-f -i -n -v -T --force --interactive --verbose --no-target-directory';
const KEEPS = '-n --no-clobber';

export function mv(call: Call): Promise<void> {
  const read = knownFlags(call, { values: INTO, switches: `${COMMON} -u --update --no-clobber` });
  const { plan } = call;
  return eachTransfer(call, read, (source, destination) => {
    const [from, to] = [unfollowed(call, source), unfollowed(call, destination)];
    const isThere = plan.disk.kindAt(from) !== 'absent';
    if (from === to || !(isThere || plan.disk.isGuess(from))) return;
    const isTaken = plan.disk.kindAt(to) !== 'absent';
    if (isTaken && from.toLowerCase() === to.toLowerCase()) plan.obstacles.push('its two names differ only in case');
    if (isThere && !(isTaken && read.has(KEEPS))) plan.say('moves', from, true);
    if (isThere && isTaken && !read.has(KEEPS)) sayArrival(call, to);
    plan.replace(from, 'absent');
    plan.replace(to, { copyOf: from });
    for (const operand of [source, destination]) saveLinkBeforeSlash(call, operand);
  });
}

export function cp(call: Call): Promise<void> {
  const read = knownFlags(call, {
    values: `${INTO} --no-preserve`,
    switches: `${COMMON} -r -R -a -p -d -P -u -x -c --recursive --archive --preserve --no-dereference --update
      --no-clobber --reflink --one-file-system --remove-destination`,
  });
  const { plan } = call;
  const isRecursive = read.has('-r -R -a --recursive --archive');
  const keepsLinks = read.has('-d -P --no-dereference') || (isRecursive && !(call.isBsd && read.has('-r')));
  if (isRecursive && !keepsLinks) plan.obstacles.push('this cp -r follows links, unlike cp -R');

  const copy = (from: string, to: string, isTold: boolean): void => {
    const [kind, there] = [plan.disk.kindAt(from), plan.disk.kindAt(to)];
    const isGuess = plan.disk.isGuess(from);
    if (from === to || (!isGuess && (kind === 'absent' || (kind === 'folder' && !isRecursive)))) return;
    const end = followed(call, to);
    if (isTold && (there === 'absent' || (kind !== 'folder' && !read.has(KEEPS)))) sayArrival(call, to);
    const mayMerge = plan.disk.kindAt(end) === 'folder' || plan.disk.isGuess(end);
    if (isRecursive && mayMerge && (kind === 'folder' || isGuess)) {
      if (there === 'folder') plan.save({ path: end, deep: false, contents: true });
      else plan.replace(end, { copyOf: from });
      for (const name of plan.disk.list(from)) copy(childOf(from, name), childOf(end, name), there === 'folder');
      return;
    }
    if (plan.disk.kindAt(end) !== 'absent' || end !== to) plan.write(end);
    // Only a link or a folder that arrives, or a link that is in the way, makes more of it than a write.
    if (there !== 'file' || kind !== 'file' || isGuess)
      plan.replace(to, kind === 'special' ? 'file' : { copyOf: from });
  };
  return eachTransfer(call, read, (source, destination) => {
    const from = keepsLinks ? unfollowed(call, source) : followed(call, source);
    copy(from, unfollowed(call, destination), true);
  });
}

export function ln(call: Call): Promise<void> {
  const read = knownFlags(call, {
    values: INTO,
    switches: `${COMMON} -s -r -h --symbolic --relative --no-dereference`,
  });
  const operands = read.operands.length === 1 && !read.has(INTO) ? [...read.operands, plainWord('.')] : read.operands;
  return eachTransfer(call, { ...read, operands }, (_, destination) => {
    const to = unfollowed(call, destination);
    if (call.plan.disk.kindAt(to) === 'absent' || read.has('-f --force')) sayArrival(call, to);
    call.plan.replace(to, 'unknown');
  });
}

function sayArrival({ plan }: Call, path: string): void {
  const kind = plan.disk.kindAt(path);
  if (kind !== 'folder') plan.say(kind === 'absent' ? 'creates' : 'overwrites', path);
}

/** Pairs each source with the name that it gets. */
async function eachTransfer(call: Call, read: Arguments, act: (source: string, to: string) => void): Promise<void> {
  const { plan, program } = call;
  const named = read.valuesOf(INTO).at(-1);
  const sources = pathsIn(named ? read.operands : read.operands.slice(0, -1));
  const destination = single(named ?? read.operands.at(-1));
  if (!destination || sources.length === 0) return;
  const nameOf = (source: string): string => {
    const isContents = basename(source) === '..' || (call.isBsd && program === 'cp' && source.endsWith('/'));
    return isContents ? '.' : basename(source);
  };
  const into = (): void => {
    const names = sources.map(nameOf);
    if (new Set(names).size < names.length || (names.includes('.') && names.length > 1)) {
      plan.obstacles.push('several of its sources may land on one name');
    }
    for (const source of sources) act(source, childOf(destination, nameOf(source)));
  };
  const onto = (): void => {
    for (const source of sources) act(source, destination);
  };
  const sparesLink = program === 'ln' && read.has('-n -h --no-dereference');
  const end = (sparesLink ? unfollowed : followed)(call, destination);
  if (read.has('-T --no-target-directory')) return onto();
  const isFolder = plan.disk.kindAt(end) === 'folder';
  if (plan.disk.isGuess(end)) await plan.inCase(isFolder ? onto : into);
  if (isFolder) into();
  else if (sources.length === 1) onto();
  else await plan.inCase(onto);
}
