import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import { crc32, gunzipSync } from 'node:zlib';
import { Parser } from 'tar/parse';
import { type Entry, fromBufferPromise, getFileNameLowLevel, type ZipFile } from 'yauzl';
import { codeOf } from '../core/failure.js';
import { inMegabytes, MAX_MEMBERS, MAX_UNPACKED_BYTES } from './limits.js';
import { damaged, encrypted, Unreadable } from './unreadable.js';

/** A file in an archive. Nothing is ever written to disk, so its path is only a name. */
export interface Member {
  path: string;
  bytes: number;
  read(): Promise<Buffer>;
}

/** What may still be unpacked. */
export interface Allowance {
  bytes: number;
}

const DEFLATE = 8;
/** What the Finder and macOS's tar add to each file. */
const MAC_METADATA = /^__MACOSX\/|(?:^|\/)\._[^/]+$/;

const tooLarge = (): Unreadable =>
  new Unreadable(
    `would unpack to over ${inMegabytes(MAX_UNPACKED_BYTES)}, the limit. Take out the part that you need with a command.`,
  );

export function gunzip(bytes: Buffer, allowance: Allowance): Buffer {
  try {
    const unpacked = gunzipSync(bytes, { maxOutputLength: Math.max(1, allowance.bytes), chunkSize: 2 ** 18 });
    allowance.bytes -= unpacked.length;
    return unpacked;
  } catch (error) {
    if (codeOf(error) !== 'ERR_BUFFER_TOO_LARGE') throw damaged('gzip file', error);
    allowance.bytes = 0;
    throw tooLarge();
  }
}

export async function zipMembers(bytes: Buffer, allowance: Allowance): Promise<Member[]> {
  try {
    // Left to decode the names, the library refuses a whole archive for one that starts with `/` or `..`.
    const zip = await fromBufferPromise(bytes, { decodeStrings: false });
    refuseMany(zip.entryCount);
    const members: Member[] = [];
    for await (const entry of zip.eachEntry()) {
      const { fileNameRaw: raw, generalPurposeBitFlag: flags, extraFields } = entry;
      const name = isUtf8(raw) ? raw.toString() : getFileNameLowLevel(flags, raw, extraFields, false);
      members.push(...memberAt(name, entry.uncompressedSize, () => inflate(zip, entry, allowance)));
    }
    return members;
  } catch (error) {
    throw damaged('zip, Word or Excel file', error);
  }
}

async function inflate(zip: ZipFile, entry: Entry, allowance: Allowance): Promise<Buffer> {
  if (entry.isEncrypted()) throw encrypted('Unpack it with unzip or 7z, which asks for that.');
  if (entry.compressionMethod !== 0 && entry.compressionMethod !== DEFLATE)
    throw new Unreadable(`is packed by method ${entry.compressionMethod}, which is not read. Unpack it with 7z.`);
  // The library stops at the declared size, so a false one gains nothing.
  if (entry.uncompressedSize > allowance.bytes) throw tooLarge();
  allowance.bytes -= entry.uncompressedSize;
  try {
    const unpacked = Buffer.allocUnsafe(entry.uncompressedSize);
    let filled = 0;
    for await (const chunk of await zip.openReadStreamPromise(entry)) filled += chunk.copy(unpacked, filled);
    if (filled !== unpacked.length || crc32(unpacked) !== entry.crc32) throw new Error('its checksum is wrong');
    return unpacked;
  } catch (error) {
    throw damaged('file', error);
  }
}

export function tarMembers(bytes: Buffer): Promise<Member[]> {
  const members: Member[] = [];
  return new Promise<Member[]>((resolve, reject) => {
    const parser = new Parser({
      strict: true,
      onReadEntry(entry) {
        const chunks: Buffer[] = [];
        const read = async (): Promise<Buffer> => {
          if (/File$/.test(entry.type)) return Buffer.concat(chunks);
          throw new Unreadable(/Link$/.test(entry.type) ? 'is a link.' : 'is not an ordinary file.');
        };
        entry.on('data', (chunk) => chunks.push(chunk));
        if (entry.type !== 'Directory') refuseMany(members.push(...memberAt(entry.path, entry.size, read)));
      },
    });
    parser.on('error', reject).on('end', () => resolve(members));
    parser.end(bytes);
  }).catch((error: unknown) => {
    throw damaged('tar file', error);
  });
}

/** One spelling for each path, so that the rules for private files see what an unpacker would write. */
function memberAt(name: string, bytes: number, read: Member['read']): Member[] {
  const path = posix.normalize(`/${name.replaceAll('\\', '/')}`).slice(1);
  return !path || path.endsWith('/') || MAC_METADATA.test(path) ? [] : [{ path, bytes, read }];
}

function refuseMany(count: number): void {
  if (count > MAX_MEMBERS)
    throw new Unreadable(`holds over ${MAX_MEMBERS} files, the limit. List it with unzip -l or tar -tf.`);
}
