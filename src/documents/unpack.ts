import { posix } from 'node:path';
import { isCredentialPath, isHistoryPath } from '../command/risk/credentials.js';
import { decode } from '../system/text.js';
import type { Allowance, Member } from './archives.js';
import type { Document, Part } from './document.js';
import { DOCUMENT_NAME, formatOf } from './format.js';
import { MAX_DEPTH, MAX_UNPACKED_BYTES } from './limits.js';
import { damaged, encrypted, Unreadable } from './unreadable.js';
import { walkXml } from './xml.js';

export interface Wanted {
  /** A sheet, or a file or folder in an archive. It may lead through further archives. */
  inner?: string;
  /** The user has agreed to `inner`, though it is private. No other private file is ever opened. */
  isApproved?: boolean;
  /** Every file of an archive. Otherwise the first ones are opened, and the rest only listed. */
  isWhole?: boolean;
}

interface Reading extends Wanted {
  allowance: Allowance;
  /** What is left for a first look at an archive. */
  glance: { files: number; characters: number };
}

interface Spot {
  /** From the outermost file's name on. */
  path: string;
  /** What is left of the way to what is wanted. */
  inner: string;
  depth: number;
}

const BINARY = 'holds binary data, not text.';
const CONVERT = 'Convert it to PDF, docx or xlsx, as with soffice --headless --convert-to.';

export async function unpack(bytes: Buffer, name: string, wanted: Wanted): Promise<Document> {
  const glance = wanted.isWhole ? { files: Infinity, characters: Infinity } : { files: 50, characters: 250_000 };
  const reading = { ...wanted, allowance: { bytes: MAX_UNPACKED_BYTES }, glance };
  return open(bytes, { path: posix.basename(name), inner: wanted.inner ?? '', depth: 0 }, reading);
}

async function open(bytes: Buffer, spot: Spot, reading: Reading): Promise<Document> {
  const format = formatOf(bytes, spot.path);
  if (format === 'compound') {
    if (bytes.includes('EncryptedPackage', 0, 'utf16le')) throw encrypted('Open it, and save a copy without one.');
    throw new Unreadable(`is in an old Office format, such as .doc or .xls, which is not read. ${CONVERT}`);
  }
  if (format === 'pdf') return alone(spot, async () => (await import('./pdf.js')).readPdf(bytes));
  if (!format) return alone(spot, () => readText(bytes, spot.path));

  const { gunzip, tarMembers, zipMembers } = await import('./archives.js');
  if (format === 'tar') return openArchive(await tarMembers(bytes), spot, reading);
  if (format === 'zip') {
    const members = await zipMembers(bytes, reading.allowance);
    return (await openOffice(members, spot)) ?? openArchive(members, spot, reading);
  }
  refuseDeep(spot);
  const unpacked = gunzip(bytes, reading.allowance);
  const depth = spot.depth + Number(formatOf(unpacked) !== 'tar');
  return open(unpacked, { ...spot, path: spot.path.replace(/\.gz$/i, ''), depth }, reading);
}

async function alone({ inner }: Spot, read: () => Promise<Part>): Promise<Document> {
  if (inner) throw new Unreadable('does not exist: only an archive or a workbook has parts. Name the file alone.');
  return [await read()];
}

async function readText(bytes: Buffer, path: string): Promise<Part> {
  let note: string | undefined;
  const onGuess = (encoding: string): void => {
    note = `It is not UTF-8, and is read as ${encoding}, which is a guess.`;
  };
  // Telling an encoding is slow, and an archive may hold thousands of programs and pictures.
  const isBinary =
    bytes.subarray(0, 4096).includes('\0\0\0\0') || /^(?:\x89PNG|\xff\xd8\xff)/.test(bytes.toString('latin1', 0, 4));
  const text = isBinary ? undefined : decode(bytes, { onGuess })?.text;
  if (text === undefined && DOCUMENT_NAME.test(path)) throw damaged('file', 'it does not begin as its kind does');
  if (text === undefined) throw new Unreadable(BINARY);
  const { tableOfText } = await import('./table/scan.js');
  return { path: '', text, note, ...(await tableOfText(text, path)) };
}

/** Undefined for a zip file that is no office document. */
async function openOffice(list: Member[], spot: Spot): Promise<Document | undefined> {
  const members = new Map(list.map((member) => [member.path, member]));
  if (members.has('mimetype') && members.has('content.xml'))
    throw new Unreadable(`is an OpenDocument file, which is not read. ${CONVERT}`);
  let main = ['word/document.xml', 'xl/workbook.xml'].find((path) => members.has(path)) ?? '';
  walkXml(String((await members.get('_rels/.rels')?.read()) ?? ''), {
    open(_, { Type, Target = '' }) {
      if (Type?.endsWith('/officeDocument')) main = posix.resolve('/', Target).slice(1);
    },
  });
  if (main.startsWith('word/')) return alone(spot, async () => (await import('./docx.js')).readDocx(members));
  if (/^(?:xl\/.*|workbook)\.xml$/i.test(main)) return (await import('./xlsx.js')).readXlsx(members, main, spot.inner);
  if (main) throw new Unreadable(`is a kind of Office file that is not read, such as .pptx or .xlsb. ${CONVERT}`);
  return undefined;
}

async function openArchive(members: Member[], spot: Spot, reading: Reading): Promise<Document> {
  refuseDeep(spot);
  const { inner } = spot;
  const within = ({ path }: Member, rest = ''): Spot => ({
    path: `${spot.path}/${path}`,
    inner: rest,
    depth: spot.depth + 1,
  });
  // Of two with one name, an unpacker keeps the last.
  const target = members.findLast(({ path }) => `${inner}/`.startsWith(`${path}/`));
  if (target) {
    const next = within(target, inner.slice(target.path.length + 1));
    if (!reading.isApproved) refusePrivate(next);
    return open(await target.read(), next, reading);
  }
  const prefix = inner && `${inner}/`;
  const listed = members.filter(({ path }) => path.startsWith(prefix));
  if (listed.length === 0) {
    const like = members.find(({ path }) => posix.basename(path) === posix.basename(inner));
    const hint = like ? `Did you mean ${JSON.stringify(like.path)} in it?` : 'Read the archive for its list of files.';
    throw new Unreadable(inner ? `is not in that archive. ${hint}` : 'is an archive with no files in it.');
  }
  const parts: Part[] = [];
  for (const member of listed) {
    for (const part of await openMember(member, within(member), reading)) {
      const path = [member.path.slice(prefix.length), part.path].filter(Boolean).join('/');
      parts.push({ ...part, path, bytes: part.path ? part.bytes : member.bytes });
    }
  }
  return parts;
}

/** One file that cannot be read leaves the others as they are. */
async function openMember(member: Member, spot: Spot, reading: Reading): Promise<Document> {
  const { glance } = reading;
  try {
    refusePrivate(spot);
    if (glance.files-- <= 0 || glance.characters <= 0) return [{ path: '' }];
    const parts = await open(await member.read(), spot, reading);
    for (const { text = '', table } of parts) glance.characters -= table ? 0 : text.length;
    return parts;
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return [{ path: '', unread: error.message, isPrivate: isPrivate(spot), isBinary: error.message === BINARY }];
  }
}

const isPrivate = ({ path }: Spot): boolean => isCredentialPath(`/${path}`) || isHistoryPath(`/${path}`);

function refusePrivate(spot: Spot): void {
  if (isPrivate(spot))
    throw new Unreadable('may hold credentials or other secrets, so it is shown only when a card for it is approved.');
}

function refuseDeep({ depth }: Spot): void {
  if (depth >= MAX_DEPTH)
    throw new Unreadable(`has archives nested more than ${MAX_DEPTH} deep, the limit. Unpack the outer ones first.`);
}
