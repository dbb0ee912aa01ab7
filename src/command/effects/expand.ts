import { posix } from 'node:path';
import { namesInFolder, statsAt } from '../../system/names.js';
import { childOf, resolveLinks } from '../../system/paths.js';
import { fitsGlob, hasGlob } from '../risk/glob.js';
import type { Word, WordPart } from '../syntax/command.js';

/** What a word stands for on disk. Its paths are absolute, and no link in them is resolved yet. */
export interface Expansion {
  paths: string[];
  /** What it would also match with `dotglob` or `nocaseglob`, which cannot be seen from outside a shell. */
  maybe: string[];
  /** Set when the paths are known only as it runs: to the folder that holds them all, or to true. */
  unknownIn?: string | true;
  /** `paths` may hold more than it matches. */
  isRough?: boolean;
}

const MAX_MATCHES = 20_000;

/** `coming` are paths that the line may have made by then, which a pattern can match too. Null when they cannot be named. */
export function expand(word: Word, folder: string, home: string, coming: readonly string[] | null = []): Expansion {
  const texts = word.parts.map((part) => textOf(part, folder, home));
  const knownParts = texts.includes(undefined) ? texts.indexOf(undefined) : texts.length;
  // A tilde is expanded after `of=`, and by many programs themselves.
  const text = texts
    .slice(0, knownParts)
    .join('')
    .replace(/^~(?=\/)/, () => home);
  const path = text.startsWith('/') ? text : childOf(folder, text);
  const isPattern = word.parts.some(({ kind }) => kind === 'glob');
  const whole = { paths: [], maybe: [], unknownIn: posix.dirname(`${isPattern ? path.split(/[*?[]/)[0] : path}x`) };
  if (knownParts < texts.length) return knownParts === 0 ? { ...whole, unknownIn: true } : whole;
  if (!isPattern) return { paths: text ? [path] : [], maybe: [] };
  if (text.includes('**') || !coming) return whole;
  // What was quoted stands for itself, and a class such as `[[:digit:]]` for some character.
  const pattern = word.parts
    .map(({ kind }, at) => (kind === 'glob' ? texts[at] : texts[at]?.replace(/[*?[]/g, '?')))
    .join('')
    .replace(/\[[^/]*?[[?]:\w+:\][^/]*?\]/g, '?');
  const start = text.startsWith('/') ? '/' : folder;
  const paths = matches(start, pattern, fitsExactly, []);
  const fitsLoosely = (glob: string, name: string): boolean =>
    fitsGlob(`.${glob}`.toLowerCase(), `.${name}`.toLowerCase());
  const loose = matches(start, pattern, fitsLoosely, coming);
  if (!paths || !loose) return whole;
  const sure = new Set(paths);
  // With `dotglob` in mind, `*` in the home folder would take in every cache.
  const maybe = loose.filter(
    (match) => !sure.has(match) && !(/\/\.[^/]*$/.test(match) && statsAt(match)?.isDirectory()),
  );
  return { paths: paths.length > 0 ? paths : [path], maybe, isRough: text.includes('[:') };
}

/** Where a path leads. Undefined for a loop of links, through which nothing can be written. */
export function realPathOf(path: string, followsLast = true): string | undefined {
  try {
    return resolveLinks(path, '/', followsLast);
  } catch {
    return undefined;
  }
}

export function isFolder(path: string): boolean {
  return statsAt(realPathOf(path) ?? '')?.isDirectory() === true;
}

function textOf(part: WordPart, folder: string, home: string): string | undefined {
  if (part.kind === 'text' || part.kind === 'glob') return part.text;
  if (part.kind === 'tilde') return { '': home, '+': folder }[part.user];
  return (part.kind === 'variable' && part.name === 'PWD') || part.text === '$(pwd)' ? folder : undefined;
}

/** Undefined when there are too many. */
function matches(
  start: string,
  pattern: string,
  fits: (glob: string, name: string) => boolean,
  coming: readonly string[],
): string[] | undefined {
  const comingIn = (folder: string): string[] =>
    coming.flatMap((path) => (posix.dirname(path) === realPathOf(folder) ? posix.basename(path) : []));
  let found = [start];
  for (const segment of pattern.split('/')) {
    const namesIn = (folder: string): string[] =>
      hasGlob(segment)
        ? [...new Set([...namesInFolder(folder), ...comingIn(folder)])].filter((name) => fits(segment, name))
        : [segment];
    found = found.flatMap((folder) => namesIn(folder).map((name) => childOf(folder, name)));
    if (found.length > MAX_MATCHES) return undefined;
  }
  return found.filter((path) => coming.length > 0 || statsAt(path));
}

/** `fitsGlob` takes any character for a bracket. Few wildcards keep the expression quick. */
function fitsExactly(glob: string, name: string): boolean {
  if (!fitsGlob(glob, name)) return false;
  if (!/^[^[\]]*(\[[!^]?\w+(-\w+)*\][^[\]]*)+$/.test(glob) || glob.split('*').length > 4) return true;
  const source = glob.replace(/\[[!^]|[^\w[\]-]/gu, (text) => ({ '*': '.*', '?': '.' })[text] ?? escaped(text));
  try {
    return new RegExp(`^${source}$`, 'su').test(name);
  } catch {
    return true;
  }
}

function escaped(text: string): string {
  return text.startsWith('[') ? '[^' : `\\u{${text.codePointAt(0)?.toString(16)}}`;
}
