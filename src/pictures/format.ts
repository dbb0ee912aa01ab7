import { MEGABYTE } from '../core/quantities.js';

export const MAX_PICTURE_BYTES = 50 * MEGABYTE;
/** Enough of a file's start to tell its format. */
export const HEAD_BYTES = 32;

/** By their first bytes, read as Latin-1. An SVG is text, and is read as that. */
const SIGNATURES = {
  PNG: /^\x89PNG\r\n/,
  JPEG: /^\xff\xd8\xff/,
  GIF: /^GIF8[79]a.{0,8}[^ -~\n]/s,
  WebP: /^RIFF.{4}WEBP/s,
  TIFF: /^(?:II\*\0|MM\0\*)/,
  AVIF: /^.{4}ftypavi[fs]/s,
  HEIC: /^.{4}ftyp(?:hei[cxms]|mif1|msf1)/s,
  BMP: /^BM.{4}\0{4}/s,
};

export type PictureFormat = keyof typeof SIGNATURES;

export function pictureFormat(bytes: Uint8Array): PictureFormat | undefined {
  const head = Buffer.from(bytes.subarray(0, HEAD_BYTES)).toString('latin1');
  return (Object.keys(SIGNATURES) as PictureFormat[]).find((format) => SIGNATURES[format].test(head));
}
