/** `compound` is the container of old Office files, and of new ones that have a password. */
export type Format = 'pdf' | 'zip' | 'gzip' | 'tar' | 'compound';

/** Enough to tell any of them. */
export const HEAD_BYTES = 1024;

/** Over bytes, in a form that ripgrep takes too. */
export const SIGNATURES: Record<Format, string> = {
  pdf: String.raw`^(?:\xef\xbb\xbf)?\s*%PDF-`,
  zip: String.raw`^PK(?:\x03\x04|\x05\x06|\x07\x08)`,
  gzip: String.raw`^\x1f\x8b`,
  tar: String.raw`\x00ustar(?:\x0000|  \x00)`,
  compound: String.raw`^\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1`,
};

const PATTERNS = Object.entries(SIGNATURES).map(([format, source]) => [format as Format, new RegExp(source)] as const);

/** A file of such a name is never meant to be plain text. */
export const DOCUMENT_NAME = /\.(?:pdf|doc[xm]|xls[xm]|pptx|od[tsp]|zip|t?gz|tar)$/i;

/** A table this short is shown whole. */
export const WHOLE_TABLE = 3000;

export const TABLE_NAME = /\.(?:[ctp]sv|tab)$/i;
/** Any other ending tells of another kind of text. */
const VAGUE_NAME = /(?:^|\/)[^./]*$|\.(?:txt|dat|data|out|export|xlsx?|\d+)$/i;

export const mayBeTable = (name: string): boolean => TABLE_NAME.test(name) || VAGUE_NAME.test(name);

/** By content. The name counts only for a PDF with something before its signature, which viewers allow. */
export function formatOf(bytes: Buffer, name = ''): Format | undefined {
  const head = bytes.toString('latin1', 0, HEAD_BYTES);
  const found = PATTERNS.find(([format, pattern]) => pattern.test(format === 'tar' ? head.slice(256, 265) : head));
  return found?.[0] ?? (/\.pdf$/i.test(name) && /%PDF-\d/.test(head) ? 'pdf' : undefined);
}
