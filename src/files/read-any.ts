import { Failure } from '../core/failure.js';
import type { Document } from '../documents/document.js';
import { mayBeTable, TABLE_NAME } from '../documents/format.js';
import { MAX_UNPACKED_BYTES } from '../documents/limits.js';
import type { Naming } from '../documents/present.js';
import type { Wanted } from '../documents/unpack.js';
import type { LineRange } from '../registry/contract.js';
import type { LearnSecrets } from './neighbours.js';
import { readFileLines, selectLines } from './read-lines.js';
import { documentIn, remembered } from './readers.js';
import { type NamedFile, textPieces } from './text-file.js';

export interface ReadOptions {
  range: LineRange;
  maxBytes: number;
  signal: AbortSignal;
  learn: LearnSecrets;
  /** The command that prints this file, or a part of it. */
  commandFor?(inner: string): string;
  onCut?(): void;
}

const START = 65_536;

/** What a model gets of a file of any kind. A table is described, unless lines of it are asked for. */
export async function readAny(file: NamedFile & Wanted, options: ReadOptions): Promise<string> {
  const { range, maxBytes, signal, learn, onCut, commandFor } = options;
  const { inner = '', isApproved } = file;
  const packed = await documentIn(file, signal, { inner, isApproved });
  if (!packed && inner) throw noParts(file.name);
  const document = packed ?? (isFromStart(range) ? await plainTable(file, signal) : undefined);
  if (!document || (!packed && (isRanged(range) || !document[0]?.table?.count)))
    return (await readFileLines(file, range, maxBytes, signal, learn, onCut)) + (await sizeNote(document));
  const below = (...paths: string[]): string => paths.filter(Boolean).join('/');
  return readDocument(document, options, {
    name: below(file.name, inner),
    commandFor: commandFor && ((path) => commandFor(below(inner, path))),
    isPlain: !packed,
  });
}

export async function readDocument(
  document: Document,
  { range, maxBytes, learn, onCut }: Omit<ReadOptions, 'signal'>,
  naming: Naming,
): Promise<string> {
  const { isSingle, present } = await import('../documents/present.js');
  if (!isSingle(document) || !document[0].table || !isRanged(range))
    return selectLines(present(document, naming), range, maxBytes, learn, onCut);
  const lines = await selectLines(document[0].text ?? '', range, maxBytes, learn, onCut);
  return lines + (isFromStart(range) ? await sizeNote(document) : '');
}

/** A small model asks for the first lines of anything, and would take them for the whole table. */
async function sizeNote(document: Document | undefined): Promise<string> {
  const { table, tableFault } = document?.[0] ?? {};
  if (tableFault) return `\n[It ${tableFault}]`;
  return table?.count ? `\n[${(await import('../documents/table/describe.js')).summaryOf(table)}]` : '';
}

export const noParts = (name: string): Failure =>
  new Failure('failed', `${name} is no folder, archive or workbook, so it has no parts. Name the file alone.`);

const isFromStart = ({ startLine = 1 }: LineRange): boolean => startLine <= 1;
const isRanged = ({ startLine, endLine }: LineRange): boolean => startLine !== undefined || endLine !== undefined;

/** A CSV file, or the like. It is read as a stream, so only a short one's text is kept. */
export async function plainTable(
  file: NamedFile,
  signal: AbortSignal,
  maxCharacters = MAX_UNPACKED_BYTES,
): Promise<Document | undefined> {
  if (!mayBeTable(file.name)) return undefined;
  const start = await startOf(file, signal);
  if (!TABLE_NAME.test(file.name) && !/[,;\t|]/.test(start)) return undefined;
  const { scanTable, tableDialect } = await import('../documents/table/scan.js');
  const dialect = tableDialect(start, file.name);
  if (!dialect) return undefined;
  const scan = async (): Promise<Document> => {
    const found = await scanTable(textPieces(file, signal), dialect, maxCharacters);
    return [{ path: '', ...found, text: start.length < START ? start : undefined }];
  };
  return maxCharacters === MAX_UNPACKED_BYTES ? remembered(file, {}, scan) : scan();
}

async function startOf(file: NamedFile, signal: AbortSignal): Promise<string> {
  let start = '';
  for await (const piece of textPieces(file, signal)) {
    start += piece;
    if (start.length >= START) break;
  }
  return start;
}
