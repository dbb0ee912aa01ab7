import { isUtf8 } from 'node:buffer';
import { constants, type Stats } from 'node:fs';
import { access, open, readFile, stat } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { codeOf, Failure, messageOf } from '../core/failure.js';
import { DOCUMENT_NAME, formatOf } from '../documents/format.js';
import { decode, type Encoding, encode, TextReader } from '../system/text.js';

/** A file as a user or a model named it, and where that is. */
export interface NamedFile {
  name: string;
  /** Absolute, with no link in it. */
  path: string;
  /** Told which encoding was guessed, when the file is read and is not Unicode. */
  onGuess?: (encoding: string) => void;
}

export interface TextFile {
  /** With its own line ends, and without a BOM. */
  text: string;
  encoding: Encoding;
}

const MAX_EDIT_MB = 10;
/** As much as a file is read at a time. */
const PIECE = 65_536;

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  ENOTDIR: 'a part of its path is a file, not a folder',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'its file system is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'your disk quota is used up',
  EFBIG: 'it would pass the limit on file size',
  ELOOP: 'its links go round in a circle',
  ENAMETOOLONG: 'its name is too long',
};

export function fileFailure(verb: string, name: string, error: unknown): Failure {
  if (error instanceof Failure) return error;
  const cause = CAUSES[codeOf(error) ?? ''] ?? messageOf(error);
  return new Failure('failed', `Cannot ${verb} ${name}: ${cause}.`, { cause: error, path: name });
}

/** The whole of a file that is to be edited. Undefined when there is none. */
export async function loadTextFile(file: NamedFile): Promise<TextFile | undefined> {
  try {
    if (DOCUMENT_NAME.test(file.path)) throw notEditable(file.name);
    refuseIfTooLarge(file.name, (await ordinaryFile(file)).size);
    return await editableText(await readFile(file.path), file);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw fileFailure('read', file.name, error);
  }
}

export async function editableText(bytes: Buffer, file: NamedFile): Promise<TextFile> {
  if (formatOf(bytes, file.path)) throw notEditable(file.name);
  const found = await readableText(bytes, file);
  if (comesBackUnchanged(found, bytes) && !isPartlyUtf8(found, bytes)) return found;
  throw new Failure(
    'failed',
    `${file.name} mixes encodings or has damaged bytes, so an edit could not write the rest of it back unchanged. ` +
      'Use a command such as sed, or convert the file to UTF-8 first.',
  );
}

/** Text that is saved under a document's name would not open, so that holds for a new file too. */
function notEditable(name: string): Failure {
  return new Failure('failed', `${name} is a document or an archive, and an edit writes only plain text.`, {
    cure: 'Write a text file, and convert or pack it with a command.',
    path: name,
  });
}

export async function readableText(bytes: Buffer, file: NamedFile): Promise<TextFile> {
  const found = onlyLooksLikeText(bytes) ? undefined : decode(bytes, file);
  if (!found) throw await notText(bytes, file.name, bytes.length);
  return found;
}

export async function requireWritable({ name, path }: NamedFile): Promise<void> {
  await access(path, constants.W_OK).catch((error: unknown) => {
    if (codeOf(error) !== 'ENOENT') throw fileFailure('write', name, error);
  });
}

export function refuseIfTooLarge(name: string, bytes: number): void {
  if (bytes <= MAX_EDIT_MB * 2 ** 20) return;
  throw new Failure('failed', `${name} is over ${MAX_EDIT_MB} MB, the limit for an edit. Use a command such as sed.`);
}

/** A file's text for reading, piece by piece, so that its size does not matter. */
export async function* textPieces(file: NamedFile, signal: AbortSignal): AsyncGenerator<string> {
  try {
    const { size } = await ordinaryFile(file);
    const reader = new TextReader(file);
    let head: Buffer | undefined;
    async function* checked(text: string): AsyncGenerator<string> {
      if (head && reader.isBinary) throw await notText(head, file.name, size);
      if (text) yield text;
    }
    for await (const chunk of (await open(file.path)).createReadStream() as AsyncIterable<Buffer>) {
      signal.throwIfAborted();
      if (!head && onlyLooksLikeText(chunk)) throw await notText(chunk, file.name, size);
      head ??= chunk;
      yield* checked(reader.write(chunk));
    }
    yield* checked(reader.end());
  } catch (error) {
    throw signal.aborted ? error : fileFailure('read', file.name, error);
  }
}

/** A text that is in memory, in the pieces that a file would come in. The keyboard is heard between them. */
export async function* piecesOf(text: string): AsyncGenerator<string> {
  for (let at = 0; at < text.length; at += PIECE) {
    if (at > 0) await nextTurn();
    yield text.slice(at, at + PIECE);
  }
}

/** Lines without their ends, as many at a time as a piece holds. One that outlasts a piece is cut after `maxLength`. */
export async function* lineBatches(
  pieces: AsyncIterable<string> | Iterable<string>,
  maxLength: number,
): AsyncGenerator<string[]> {
  let unfinished = '';
  let lineEnd: RegExp | undefined;
  for await (const piece of pieces) {
    // A lone CR ends a line only in a file that has no other line ends.
    lineEnd ??= /\r./s.test(piece) && !piece.includes('\n') ? /\r\n?|\n/ : /\r?\n/;
    const lines = (unfinished + piece).split(lineEnd);
    unfinished = (lines.pop() ?? '').slice(0, maxLength + 1);
    yield lines;
  }
  if (unfinished) yield [unfinished];
}

export async function ordinaryFile({ name, path }: NamedFile): Promise<Stats> {
  const found = await stat(path);
  if (found.isDirectory()) throw new Failure('failed', `${name} is a folder. Name a file in it.`, { path: name });
  // A FIFO or a device could block for good.
  if (!found.isFile())
    throw new Failure('failed', `${name} is not an ordinary file, so it is not read.`, { path: name });
  return found;
}

function comesBackUnchanged({ text, encoding }: TextFile, bytes: Buffer): boolean {
  try {
    return encode(text, encoding).equals(bytes);
  } catch {
    return false;
  }
}

/** Its bytes would survive, but the edit's own letters would be written in the wrong encoding. */
function isPartlyUtf8({ encoding }: TextFile, bytes: Buffer): boolean {
  const lines = encoding.name === 'Windows-1252' ? (bytes.toString('latin1').match(/^.*[\x80-\xff].*/gm) ?? []) : [];
  return lines.some((line) => isUtf8(Buffer.from(line, 'latin1')));
}

/** A document, or a PNG, JPEG or ar file, can go on for pages before its first byte that is not text. */
export function onlyLooksLikeText(bytes: Buffer): boolean {
  const start = bytes.toString('latin1', 0, 8);
  return (
    ['\x89PNG', '\xff\xd8\xff', '!<arch>\n'].some((mark) => start.startsWith(mark)) || formatOf(bytes) !== undefined
  );
}

/** file-type only names the type. It cannot decide: to it, a text that starts with `BM` or `MZ` is binary. */
async function notText(head: Buffer, name: string, size: number): Promise<Failure> {
  const { fileTypeFromBuffer } = await import('file-type');
  const type = await fileTypeFromBuffer(head).catch(() => undefined);
  const named = type ? ` (${type.ext.toUpperCase()}, ${type.mime})` : '';
  const cure =
    !type && DOCUMENT_NAME.test(name)
      ? 'For a file of that name, it is damaged. Download or save it again.'
      : undefined;
  return new Failure('failed', `${name} is a binary file of ${size} bytes${named}, not text.`, { cure, path: name });
}
