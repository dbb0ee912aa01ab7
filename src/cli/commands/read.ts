import { once } from 'node:events';
import { relative, resolve } from 'node:path';
import { Failure } from '../../core/failure.js';
import type { Part } from '../../documents/document.js';
import { isSingle, isWorkbook, listingOf } from '../../documents/present.js';
import { toCsv } from '../../documents/table/rows.js';
import { doubtsAbout, tidyRows } from '../../documents/table/tidy.js';
import { noParts, plainTable } from '../../files/read-any.js';
import { documentIn } from '../../files/readers.js';
import { type NamedFile, piecesOf, textPieces } from '../../files/text-file.js';
import { printable } from '../../privacy/control-characters.js';
import { targetStats } from '../../system/names.js';
import { selfAndAncestors } from '../../system/paths.js';
import { describeGuess } from '../../system/text.js';
import { EXIT } from '../exit-status.js';

const warn = (message: string): void => void process.stderr.write(`panemate: ${printable(message)}\n`);

/** Ctrl-C ends the whole process. */
const { signal } = new AbortController();

export async function read(name: string, inner: string): Promise<number> {
  const file = { name, path: resolve(name) };
  refuseJoined(file);
  const packed = await documentIn(file, signal, { inner: inner.replace(/^\.?\/|\/$/g, '') });
  if (!packed && inner) throw noParts(name);
  if (packed && !isSingle(packed)) {
    if (isWorkbook(packed)) {
      const sheets = packed.map(({ path }) => JSON.stringify(inner ? `${inner}/${path}` : path)).join(', ');
      throw new Failure('usage', `${name} has several sheets. Name one after the file: ${sheets}.`);
    }
    await print([`${listingOf(packed).join('\n')}\n`]);
    return EXIT.done;
  }
  const part: Part | undefined = (packed ?? (await plainTable(file, signal, Infinity)))?.[0];
  // A command would compute wrong figures from rows that are torn.
  if (part?.tableFault) throw new Failure('failed', `${name} ${part.tableFault}`);
  const onGuess = (encoding: string): void => warn(describeGuess(name, encoding));
  const pieces = packed ? piecesOf(part?.text ?? '') : textPieces({ ...file, onGuess }, signal);
  for (const note of [part?.note, ...(part?.table ? doubtsAbout(part.table) : [])]) if (note) warn(note);
  await print(part?.table?.count ? csvOf(tidyRows(pieces, part.table)) : pieces);
  if (packed && !part?.table?.count && part?.text && !part.text.endsWith('\n')) await print(['\n']);
  return EXIT.done;
}

/** The rules for commands judge a file that exists, so it has a word of its own here. */
function refuseJoined({ name, path }: NamedFile): void {
  const outer = [...selfAndAncestors(path)].find((other) => targetStats(other));
  if (!outer || outer === path || !targetStats(outer)?.isFile()) return;
  const [file, part] = [relative('.', outer), relative(outer, path)].map((word) => JSON.stringify(word));
  throw new Failure('usage', `Give the part of ${name} as a word of its own: panemate read ${file} ${part}`);
}

async function* csvOf(batches: AsyncIterable<string[][]>): AsyncGenerator<string> {
  for await (const rows of batches) if (rows.length > 0) yield `${toCsv(rows)}\n`;
}

/** A pipe often ends at a terminal, so control characters are spelt out wherever the text goes. */
async function print(pieces: AsyncIterable<string> | Iterable<string>): Promise<void> {
  let held = '';
  const write = async (text: string): Promise<unknown> =>
    process.stdout.write(printable(text)) || once(process.stdout, 'drain');
  for await (const piece of pieces) {
    // A piece may end within a CRLF, or within a character.
    const text = held + piece;
    held = /[\r\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : '';
    await write(text.slice(0, text.length - held.length));
  }
  await write(held);
}
