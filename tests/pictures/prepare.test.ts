import { randomBytes } from 'node:crypto';
import { crc32 } from 'node:zlib';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { MAX_PICTURE_BYTES, pictureFormat } from '../../src/pictures/format.js';
import { prepareImage } from '../../src/pictures/prepare.js';
import { faultInImage, painted } from '../support/images.js';

const bytesOf = ({ data }) => Buffer.from(data, 'base64');

test.each(['png', 'jpeg', 'webp', 'gif', 'tiff', 'avif'])('a %s becomes what every provider takes', async (format) => {
  const image = await prepareImage('a', await (await painted(64, 48)).toFormat(format).toBuffer());
  expect(faultInImage(image.data, image.type)).toBeUndefined();
  expect(await sharp(bytesOf(image)).metadata()).toMatchObject({ width: 64, height: 48 });
});

test.each(['jpeg', 'png', 'webp'])(
  'a %s is turned upright, and loses its position, owner and trailer',
  async (format) => {
    const exif = { IFD0: { Artist: 'Ada Owner' }, IFD3: { GPSLatitudeRef: 'N', GPSLatitude: '51/1 30/1 3230/100' } };
    const tagged = (await painted(80, 40)).withExif(exif).withMetadata({ orientation: 6 }).toFormat(format);
    const source = Buffer.concat([await tagged.toBuffer(), Buffer.from('a motion photo of Ada')]);
    expect((await sharp(source).metadata()).exif.includes('Ada Owner')).toBe(true);
    const sent = bytesOf(await prepareImage('a', source));
    const { width, height, exif: left, xmp, icc } = await sharp(sent).metadata();
    expect({ width, height, left, xmp, icc }).toEqual({ width: 40, height: 80 });
    expect(sent.includes('Ada')).toBe(false);
  },
);

test('what lies under a transparent part is not sent', async () => {
  const source = await (await painted(40, 40, { r: 9, g: 9, b: 9, alpha: 0 })).png().toBuffer();
  const pixels = await sharp(bytesOf(await prepareImage('a', source)))
    .raw()
    .toBuffer();
  expect([...new Set(pixels)]).toEqual([255]);
});

test.each([
  ['a large picture', 4000, 3000, 1663, 1247],
  ['a long page', 100, 10_000, 79, 7900],
  ['an icon', 16, 1, 32, 32],
])('%s is brought within the limits', async (_, wide, high, width, height) => {
  const image = await prepareImage('a', await (await painted(wide, high)).jpeg().toBuffer());
  expect(image).toMatchObject({ width, height });
  expect(await sharp(bytesOf(image)).metadata()).toMatchObject({ width, height });
});

test('a PNG of noise goes as a JPEG of limited size', async () => {
  const noise = sharp(randomBytes(1000 * 800 * 3), { raw: { width: 1000, height: 800, channels: 3 } });
  const image = await prepareImage('a', await noise.png({ compressionLevel: 0 }).toBuffer());
  expect(image.type).toBe('image/jpeg');
  expect(bytesOf(image).length).toBeLessThanOrEqual(1.5e6);
});

test('what cannot be opened is refused with its cause', async () => {
  const png = await (await painted(400, 400)).png().toBuffer();
  const bomb = Buffer.from(png);
  for (const at of [16, 20]) bomb.writeUInt32BE(60_000, at);
  bomb.writeUInt32BE(crc32(bomb.subarray(12, 29)), 29);
  const refusal = (bytes) => prepareImage('a.x', bytes).catch(({ message }) => message);
  expect(await refusal(png.subarray(0, 200))).toMatch(/^a\.x is a damaged PNG picture \(.+\)\. Save or download/);
  expect(await refusal(bomb)).toMatch(/60000×60000 pixels, and the limit is 120 million/);
  expect(await refusal(Buffer.alloc(MAX_PICTURE_BYTES + 1))).toMatch(/over 50 MB/);
  expect(await refusal(Buffer.from('\0\0\0\x18ftypheic\0\0\0\0'))).toMatch(/HEIC .* turn it into a JPEG/);
});

test.each(['GIF89a is a format from 1989\n', 'BMW,Audi\n', 'RIFF....WAVEfmt ', '<svg/>', ''])(
  '%j is no picture',
  (text) => {
    expect(pictureFormat(Buffer.from(text))).toBeUndefined();
  },
);
