import { readdir } from 'node:fs/promises';
import { basename, dirname, join, parse, relative, sep } from 'node:path';
import { Failure } from '../core/failure.js';
import { nearest } from '../core/nearest.js';
import { selfAndAncestors, shownPath } from '../system/paths.js';
import { onOneLine } from './listing.js';
import type { NamedFile } from './text-file.js';
import { walk } from './walk.js';

const MAX_GUESSES = 3;
const MAX_NAMES = 20;
const MAX_WALKED = 5000;
const MAX_WALK_MS = 500;

/** Small models guess paths, so this names what they may have meant, or else what is there. */
export async function noSuchFile(
  { name, path }: NamedFile,
  cwd: string,
  signal: AbortSignal,
  mayList: (folder: string) => boolean = () => true,
): Promise<Failure> {
  const show = (guess: string): string => onOneLine(guess === cwd ? '.' : shownPath(guess, cwd));
  const { folder, names } = await deepestFolder(path);
  if (!mayList(folder)) return new Failure('failed', `There is no such file or folder: ${name}.`, { path: name });
  const [missing = '', ...rest] = relative(folder, path).split(sep);
  const beside = nearest(missing, names.keys()) ?? [...names.keys()].find((other) => haveOneStem(other, missing));
  const slip = beside && join(folder, beside, ...rest);
  const isThere = slip && (rest.length === 0 || (await deepestFolder(slip)).names.has(basename(slip)));
  const found = [...(isThere ? [slip] : []), ...(await namesakes(basename(path), cwd, signal))];
  const guesses = new Set(found.filter((guess) => mayList(dirname(guess))));
  guesses.delete(path);

  const listed = [...names].slice(0, MAX_NAMES).map(([entry, isFolder]) => onOneLine(entry) + (isFolder ? '/' : ''));
  if (names.size > MAX_NAMES) listed.push(`and ${names.size - MAX_NAMES} more`);
  const hint =
    guesses.size > 0
      ? `Did you mean ${[...guesses].slice(0, MAX_GUESSES).map(show).join(' or ')}?`
      : `${folder === cwd ? 'The current folder' : `${show(folder)}/`} holds ${listed.join(', ') || 'nothing'}.`;
  return new Failure('failed', `There is no such file or folder: ${name}. ${hint}`, { path: name });
}

/** With its entries, each with whether it is a folder. Hidden ones come last. */
async function deepestFolder(path: string): Promise<{ folder: string; names: Map<string, boolean> }> {
  for (const folder of [...selfAndAncestors(path)].slice(1)) {
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => undefined);
    const sorted = entries?.sort((a, b) => Number(a.name[0] === '.') - Number(b.name[0] === '.'));
    if (sorted) return { folder, names: new Map(sorted.map((entry) => [entry.name, entry.isDirectory()])) };
  }
  return { folder: sep, names: new Map() };
}

async function namesakes(name: string, cwd: string, signal: AbortSignal): Promise<string[]> {
  const deadline = performance.now() + MAX_WALK_MS;
  const [same, similar]: [string[], string[]] = [[], []];
  let walked = 0;
  try {
    for await (const batch of walk(cwd, { signal })) {
      for (const { path } of batch) {
        if (basename(path).toLowerCase() === name.toLowerCase()) same.push(join(cwd, path));
        else if (haveOneStem(basename(path), name)) similar.push(join(cwd, path));
      }
      walked += batch.length;
      if (walked > MAX_WALKED || performance.now() > deadline) break;
    }
  } catch {
    signal.throwIfAborted();
  }
  return same.length > 0 ? same : similar;
}

function haveOneStem(a: string, b: string): boolean {
  return parse(a).name.toLowerCase() === parse(b).name.toLowerCase();
}
