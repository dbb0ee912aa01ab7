/** What a file starts with, read as Latin-1. */
const SIGNATURES: [offset: number, start: string, type: string][] = [
  [0, '\x89PNG', 'PNG image'],
  [0, '\xff\xd8\xff', 'JPEG image'],
  [0, 'GIF8', 'GIF image'],
  [8, 'WEBP', 'WebP image'],
  [0, 'II*\0', 'TIFF image'],
  [0, 'MM\0*', 'TIFF image'],
  [8, 'WAVE', 'WAV audio'],
  [0, 'ID3', 'MP3 audio'],
  [0, 'OggS', 'Ogg media'],
  [0, 'fLaC', 'FLAC audio'],
  [4, 'ftyp', 'MP4 or HEIF media'],
  [0, '\x1a\x45\xdf\xa3', 'Matroska or WebM video'],
  [0, '%PDF-', 'PDF document'],
  [0, 'PK\x03\x04', 'ZIP archive, or a format built on it'],
  [0, '\xd0\xcf\x11\xe0', 'Microsoft Office document'],
  [0, '\x1f\x8b', 'gzip data'],
  [0, 'BZh', 'bzip2 data'],
  [0, '\xfd7zXZ', 'xz data'],
  [0, '\x28\xb5\x2f\xfd', 'Zstandard data'],
  [0, '7z\xbc\xaf', '7-Zip archive'],
  [257, 'ustar', 'tar archive'],
  [0, '!<arch>', 'ar archive or Debian package'],
  [0, '\x7fELF', 'ELF program or library'],
  [0, '\xcf\xfa\xed\xfe', 'Mach-O program or library'],
  [0, '\xca\xfe\xba\xbe', 'Java class or Mach-O program'],
  [0, 'MZ', 'Windows program'],
  [0, '\0asm', 'WebAssembly module'],
  [0, 'SQLite format 3', 'SQLite database'],
  [0, 'PAR1', 'Parquet table'],
  [0, 'GGUF', 'GGUF model'],
  [0, 'bplist', 'property list'],
  [0, 'wOF', 'WOFF font'],
];

export function binaryTypeOf(bytes: Buffer): string | undefined {
  return SIGNATURES.find(([offset, start]) => bytes.toString('latin1', offset, offset + start.length) === start)?.[2];
}

/** These can go on for pages before their first byte that is not text. */
export function onlyLooksLikeText(bytes: Buffer): boolean {
  const start = bytes.toString('latin1', 0, 8);
  return ['%PDF-', '\x89PNG', '\xff\xd8\xff', '\x1f\x8b', '!<arch>\n'].some((signature) => start.startsWith(signature));
}
