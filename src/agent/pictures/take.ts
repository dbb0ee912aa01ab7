import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { messageOf } from '../../core/failure.js';
import type { GivenPicture } from '../../core/messages.js';
import { HEAD_BYTES, pictureFormat } from '../../pictures/format.js';
import { prepareImage, refuseIfTooLarge } from '../../pictures/prepare.js';
import { targetStats } from '../../system/names.js';
import type { Thread } from '../thread.js';
import { oneLine } from '../wording/request.js';
import { markOf, type Picture } from './album.js';

/** Puts a picture in the thread's album. Resolves to its mark, which shows it wherever it stands in a message. */
export async function takePicture({ name: given, data, path }: GivenPicture, thread: Thread): Promise<string> {
  const [id, name] = [idOf(data), oneLine(given, 200)];
  const known = thread.album.pictures.get(id);
  const pixels = known?.pixels ?? { source: data, image: { id, name, ...(await prepareImage(name, data)) } };
  const reading = known?.reading && 'text' in known.reading ? known.reading : undefined;
  thread.addPicture({ id, name, path: path ?? known?.path, pixels, reading });
  return markOf({ id, name });
}

/** For a tool's result, which stands also when a picture cannot be opened. */
export async function marksFor(pictures: readonly GivenPicture[], thread: Thread): Promise<string[]> {
  const marks: string[] = [];
  for (const picture of pictures) marks.push(await takePicture(picture, thread).catch(messageOf));
  return marks;
}

/** Undefined when the file is no picture. */
export async function readPicture(name: string, path: string): Promise<GivenPicture | undefined> {
  // Opening a FIFO would wait for its writer.
  if (!targetStats(path)?.isFile()) return undefined;
  const file = await open(path).catch(() => undefined);
  if (!file) return undefined;
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, 0);
    if (!pictureFormat(buffer.subarray(0, bytesRead))) return undefined;
    refuseIfTooLarge(name, (await file.stat()).size);
    return { name, path, data: await file.readFile() };
  } finally {
    await file.close();
  }
}

/** No copy of a picture is saved, so a resumed conversation has it only while its file is unchanged. */
export async function reopen(picture: Picture): Promise<void> {
  const { id, name, path } = picture;
  const source = path ? (await readPicture(name, path).catch(() => undefined))?.data : undefined;
  if (source && idOf(source) === id)
    picture.pixels = { source, image: { id, name, ...(await prepareImage(name, source)) } };
}

const idOf = (data: Uint8Array): string => createHash('sha256').update(data).digest('hex').slice(0, 12);
