import type { Sharp } from 'sharp';
import { Failure, messageOf } from '../core/failure.js';
import type { Image } from '../core/messages.js';
import { MEGABYTE, sizeInWords } from '../core/quantities.js';
import { MAX_PICTURE_BYTES, pictureFormat } from './format.js';

const MAX_SOURCE_PIXELS = 120e6;
/** A full HD screen. Vendors scale down what is larger, and Anthropic refuses a side over 8,000. */
const SENT = { pixels: 1920 * 1080, side: 7900, bytes: 1.5 * MEGABYTE };
/** Qwen's models fail on a side of fewer pixels. */
const LEAST_SIDE = 32;
/** tesseract misreads the small letters of a screen until they are enlarged. */
const READ = { pixels: 12e6, side: 30_000, mostScale: 2.5 };

/** The pixels alone, upright and of a size that every provider takes. No EXIF, GPS position, thumbnail or comment. */
export function prepareImage(name: string, source: Uint8Array): Promise<Omit<Image, 'id' | 'name'>> {
  return withPixels(name, source, { ...SENT, mostScale: 1 }, async (pixels, width, height) => {
    const padding = { right: Math.max(0, LEAST_SIDE - width), bottom: Math.max(0, LEAST_SIDE - height) };
    const padded = pixels.extend({ ...padding, background: 'white' });
    // PNG keeps small letters sharp, but makes a photo large.
    let made = pictureFormat(source) === 'JPEG' ? undefined : await padded.clone().png().toBuffer();
    const isPng = made !== undefined && made.length <= SENT.bytes;
    for (const quality of [85, 60, 30]) {
      if (!made || made.length > SENT.bytes) made = await padded.clone().jpeg({ quality }).toBuffer();
    }
    return {
      type: isPng ? 'image/png' : 'image/jpeg',
      data: (made as Buffer).toString('base64'),
      width: width + padding.right,
      height: height + padding.bottom,
    };
  });
}

/** A PNG of dark letters on a light ground. */
export function prepareForReading(name: string, source: Uint8Array): Promise<Buffer> {
  return withPixels(name, source, READ, async (pixels) => {
    const { data, info } = await pixels.greyscale().raw().toBuffer({ resolveWithObject: true });
    const isDark = data.reduce((sum, level) => sum + level, 0) < data.length * 110;
    const { default: sharp } = await import('sharp');
    return sharp(data, { raw: info }).negate(isDark).png({ compressionLevel: 1 }).toBuffer();
  });
}

export function refuseIfTooLarge(name: string, bytes: number): void {
  if (bytes <= MAX_PICTURE_BYTES) return;
  throw new Failure('failed', `${name} is over ${sizeInWords(MAX_PICTURE_BYTES)}, the limit for a picture.`, {
    cure: 'Shrink it first.',
  });
}

async function withPixels<T>(
  name: string,
  source: Uint8Array,
  most: { pixels: number; side: number; mostScale: number },
  use: (pixels: Sharp, width: number, height: number) => Promise<T>,
): Promise<T> {
  refuseIfTooLarge(name, source.length);
  const format = pictureFormat(source);
  if (!format || format === 'HEIC' || format === 'BMP') {
    const problem = format ? `${name} is a ${format} picture, which cannot be opened.` : `${name} is no picture.`;
    throw new Failure('failed', problem, { cure: 'Ask to turn it into a JPEG, and name that.' });
  }
  const { default: sharp } = await import('sharp').catch((error: unknown) => {
    const problem = `Pictures cannot be opened here, since the package sharp does not load (${firstLine(error)}).`;
    throw new Failure('failed', problem, { cure: 'Install panemate again, with its optional packages.' });
  });
  try {
    // Cameras write many a file that draws a warning. The size is checked below, from the header alone.
    const picture = sharp(source, { failOn: 'error', autoOrient: true, limitInputPixels: false });
    const { width, height } = (await picture.metadata()).autoOrient;
    if (width * height > MAX_SOURCE_PIXELS) {
      const problem = `${name} has ${width}×${height} pixels, and the limit is ${MAX_SOURCE_PIXELS / 1e6} million.`;
      throw new Failure('failed', problem, { cure: 'Shrink it first.' });
    }
    const scale = Math.min(
      most.mostScale,
      Math.sqrt(most.pixels / width / height),
      most.side / Math.max(width, height),
    );
    const [wide, high] = [Math.max(1, Math.round(width * scale)), Math.max(1, Math.round(height * scale))];
    // What lies under a transparent part is hidden from the user, so it must be from the model too.
    return await use(picture.resize(wide, high, { fit: 'fill' }).flatten({ background: 'white' }), wide, high);
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw new Failure('failed', `${name} is a damaged ${format} picture (${firstLine(error)}).`, {
      cure: 'Save or download it again.',
    });
  }
}

const firstLine = (error: unknown): string => messageOf(error).replace(/:?\s*(?:\n.*)?$/s, '');
