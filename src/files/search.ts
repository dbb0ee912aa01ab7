import { join } from 'node:path';
import { Failure } from '../core/failure.js';
import type { Environment } from '../core/shell.js';
import { SIGNATURES } from '../documents/format.js';
import { runProgram } from '../system/run.js';
import { onOneLine } from './listing.js';
import { type LearnSecrets, withNeighbours } from './neighbours.js';
import { definerFor } from './outline.js';
import { noParts } from './read-any.js';
import { documentIn, isDocument } from './readers.js';
import { type Sieve, siftFiles } from './sift.js';
import { lineBatches, piecesOf, textPieces } from './text-file.js';
import { withinTimeLimit } from './time-limit.js';
import { type WalkOptions, walk } from './walk.js';

export interface SearchOptions extends WalkOptions {
  maxBytes: number;
  /** What is searched, as its reader calls it. */
  shownAs: string;
  isFolder: boolean;
  /** The part of an archive or workbook that is searched. */
  inner?: string;
  environment: Environment;
  /** Files that are never opened, by their path from what is searched. */
  isWithheld(path: string): boolean;
  learn: LearnSecrets;
}

interface Tally {
  definitions: string[];
  uses: string[];
  matches: number;
  withheld: number;
  /** Documents, and files in archives, that were not searched. */
  unread: string[];
}

interface Search {
  matcher: RegExp;
  options: SearchOptions;
  tally: Tally;
  isLate(): boolean;
}

const MAX_PATTERN = 1000;
const MAX_SHOWN = 100;
/** So that one file cannot crowd out the rest. */
const MAX_PER_FILE = 10;
const MAX_WIDTH = 200;
const MAX_SCANNED_WIDTH = 1_000_000;
const MAX_MS = 10_000;
/** ripgrep cannot read UTF-16 that has no BOM, so such a file always passes its sieve. */
const WIDE_TEXT = String.raw`^\x00?(?:[\t -~]\x00){4}`;
const FILES_AT_ONCE = 1000;
const NOTES_BYTES = 400;
/** Of a folder's search, so that a few large archives do not hold up each one. */
const DOCUMENTS_MS = 5000;
/** Zip files of compiled code. */
const PACKAGE = /\.(?:[jwea]ar|whl|egg|apk|ipa|nupkg|vsix|npz|pt)$/i;
const PAGE_MARK = /^\[Page (\d+) of \d+/;
const TOO_SLOW = 'The pattern takes too long to match. Use a simpler one.';

/** Matching lines as `path:line: text`, definitions first. */
export async function searchFiles(root: string, pattern: string, options: SearchOptions): Promise<string> {
  const matcher = matcherFor(pattern);
  const tally: Tally = { definitions: [], uses: [], matches: 0, withheld: 0, unread: [] };
  const deadline = performance.now() + MAX_MS;
  const isLate = (): boolean => performance.now() > deadline;
  const search = { matcher, options, tally, isLate };
  const sieve = { matcher, guard: guardFor(matcher), signal: options.signal, isLate };
  const documents: string[] = [];
  for await (const files of fileBatches(root, options, tally, isLate)) {
    const likely = options.isFolder
      ? ((await siftByRipgrep(root, files, matcher, options)) ?? (await siftFiles(root, files, sieve)))
      : files;
    for (const file of likely) {
      if (isLate() || PACKAGE.test(file)) continue;
      if (options.inner || (await isDocument(join(root, file)))) documents.push(file);
      else await scanFile(root, file, search);
    }
  }
  const wasLate = isLate();
  const patience = options.isFolder ? AbortSignal.timeout(DOCUMENTS_MS) : undefined;
  for (const file of documents) await scanDocument(root, file, patience, search);
  let room = options.maxBytes - NOTES_BYTES;
  const shown = [...tally.definitions, ...tally.uses].slice(0, MAX_SHOWN).filter((line) => {
    room -= Buffer.byteLength(line) + 1;
    return room >= 0;
  });
  const more = tally.matches - shown.length;
  const notes = [
    tally.matches === 0 && '[No match. Binary files, and those that git ignores, are not searched.]',
    more > 0 && `[${more} more lines match. Narrow the pattern or the path.]`,
    wasLate && `[The search stopped after ${MAX_MS / 1000} s. Search a smaller folder.]`,
    tally.withheld > 0 && `[Files with credentials are not searched: ${tally.withheld} here.]`,
    tally.unread.length > 0 && unreadNote(tally.unread),
  ];
  return [...shown, ...notes.filter(Boolean)].join('\n');
}

/** A model rarely escapes `run(` or `a[0]`, so the pattern also matches as plain text. Lower case matches any case. */
function matcherFor(pattern: string): RegExp {
  if (pattern.length > MAX_PATTERN) throw new Failure('failed', `A pattern may have ${MAX_PATTERN} characters.`);
  if (pattern.includes('\n')) throw new Failure('failed', 'A pattern matches within one line. Give just one.');
  const source = pattern.replace(/^\(\?i\)/, '');
  const flags = source === pattern && /\p{Lu}/u.test(source.replace(/\\./g, '')) ? '' : 'i';
  const literal = source.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  try {
    return new RegExp(`${new RegExp(source).source}|${literal}`, flags);
  } catch {
    return new RegExp(literal, flags);
  }
}

function guardFor(matcher: RegExp): Sieve['guard'] {
  return /[*+?{(]/.test(matcher.source) ? (match) => withinTimeLimit(match, TOO_SLOW) : (match) => match();
}

async function* fileBatches(
  root: string,
  options: SearchOptions,
  tally: Tally,
  isLate: () => boolean,
): AsyncGenerator<string[]> {
  const waiting: string[] = [];
  for await (const entries of options.isFolder ? walk(root, options) : [[{ path: '', kind: 'file' }]]) {
    if (isLate()) return;
    for (const { path } of entries.filter(({ kind }) => kind === 'file')) {
      if (options.isWithheld(path)) tally.withheld++;
      else waiting.push(path);
      if (waiting.length === FILES_AT_ONCE && !isLate()) yield waiting.splice(0);
    }
  }
  if (waiting.length > 0) yield waiting;
}

/** ripgrep only sifts the files, so that the result is the same without it. */
async function siftByRipgrep(
  root: string,
  files: string[],
  matcher: RegExp,
  options: SearchOptions,
): Promise<string[] | undefined> {
  const { environment, signal } = options;
  // It reads every file as UTF-8, in which the accents of Latin-1 match nothing.
  if (!/^[\t -~]*$/.test(matcher.source)) return undefined;
  const flags = ['--no-config', '--files-with-matches', '--null', '--crlf', '--no-unicode', '--text', '--no-messages'];
  // Without Unicode a dot is one byte, and here it must stand for any one character.
  const source = matcher.source.replace(/\\.|\[(?:\\.|[^\]\\])*\]|\./g, (part) => (part === '.' ? '(?:.{1,4})' : part));
  const paths = files.map((file) => join(root, file));
  const always = [WIDE_TEXT, ...Object.values(SIGNATURES).map((signature) => `(?-i:${signature})`)];
  const args = [
    ...flags,
    matcher.ignoreCase ? '-i' : '-s',
    '-e',
    source,
    ...always.flatMap((other) => ['-e', other]),
    '--',
    ...paths,
  ];
  const ran = await runProgram('rg', args, {
    environment,
    workFolders: [root],
    isolated: true,
    signal,
    timeoutMs: MAX_MS,
  });
  signal.throwIfAborted();
  // It says something only of a pattern that it does not take, such as one that looks ahead.
  if (ran.status === undefined || ran.stderr) return undefined;
  const matching = new Set(ran.stdout.split('\0'));
  return files.filter((file) => matching.has(join(root, file)));
}

async function scanFile(root: string, file: string, search: Search): Promise<void> {
  const { shownAs, signal, isFolder } = search.options;
  const [name, path] = [onOneLine(join(shownAs, file)), join(root, file)];
  await scan(name, textPieces({ name, path }, signal), search).catch((error: unknown) => {
    // Among many files, one that is binary or closed is no error.
    if (!isFolder || !(error instanceof Failure) || error.message === TOO_SLOW) throw error;
  });
}

/** Its line numbers are those of `read_file`. `patience` is for one among many, which may be passed over. */
async function scanDocument(
  root: string,
  file: string,
  patience: AbortSignal | undefined,
  search: Search,
): Promise<void> {
  const { options, tally } = search;
  const { shownAs, signal, inner = '' } = options;
  const [name, path] = [join(shownAs, file), join(root, file)];
  const either = patience ? AbortSignal.any([signal, patience]) : signal;
  const parts = await documentIn({ name, path }, either, { inner, isWhole: true }).catch((error: unknown) => {
    if (!patience || signal.aborted) throw error;
    tally.unread.push(name);
    return [];
  });
  if (!parts) throw noParts(name);
  const deadline = performance.now() + MAX_MS;
  const isLate = (): boolean => performance.now() > deadline;
  for (const { path: part, text, unread, isPrivate, isBinary } of parts) {
    const shown = join(name, inner, part);
    if (isPrivate) tally.withheld++;
    else if (text && !isLate()) await scan(onOneLine(shown), piecesOf(text), { ...search, isLate });
    if (!isPrivate && !isBinary && (unread || isLate())) tally.unread.push(shown);
  }
}

function unreadNote(names: string[]): string {
  const [first = '', ...others] = names;
  const more = others.length > 0 ? ` and ${others.length} more` : '';
  return `[Not searched: ${onOneLine(first).slice(0, 120)}${more}. Read or search such a file by itself to see why.]`;
}

async function scan(
  name: string,
  pieces: AsyncIterable<string>,
  { matcher, options: { isFolder, learn, signal }, tally, isLate }: Search,
): Promise<void> {
  const definedOn = definerFor(name);
  const guard = guardFor(matcher);
  let [number, kept, page] = [0, 0, ''];
  for await (const { lines, surroundings } of withNeighbours(lineBatches(pieces, MAX_SCANNED_WIDTH))) {
    signal.throwIfAborted();
    const shown: string[] = [];
    const columns = guard(() => lines.map((line) => line.search(matcher)));
    for (const [index, column] of columns.entries()) {
      const line = lines[index] ?? '';
      if (line.startsWith('[Page ') && (page || number + index === 0)) page = PAGE_MARK.exec(line)?.[1] ?? page;
      if (column < 0) continue;
      tally.matches++;
      const defined = definedOn(line);
      const isDefinition = defined !== undefined && line.indexOf(defined) + defined.length > column;
      const list = isDefinition ? tally.definitions : tally.uses;
      if (list.length === MAX_SHOWN || (!isDefinition && isFolder && kept++ >= MAX_PER_FILE)) continue;
      shown.push(excerpt(line, column));
      list.push(`${name}:${number + index + 1}: ${page && `(page ${page}) `}${shown.at(-1)}`);
    }
    if (shown.length > 0) learn(surroundings(), shown.join('\n'));
    number += lines.length;
    if (isLate()) return;
  }
}

function excerpt(line: string, column: number): string {
  if (line.length <= MAX_WIDTH) return line.trim();
  const from = Math.max(0, column - MAX_WIDTH / 4);
  const part = line.slice(from, from + MAX_WIDTH).toWellFormed();
  return `${from > 0 ? '…' : ''}${part.trim()}${from + MAX_WIDTH < line.length ? '…' : ''}`;
}
