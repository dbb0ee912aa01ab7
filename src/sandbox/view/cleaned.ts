import { textAt } from '../../system/names.js';

/** Settings that git and npm read at every start, and that may hold a token, which is of no use offline. */
const SETTINGS = /\/(\.npmrc|\.gitconfig|git\/config|\.git\/(.+\/)?config)$/;
const SECRET_LINE = /^[^=\n]*(_auth|token|passw|secret|extraheader|smtppass|_key\b|\bkey\s*=).*\n?/gim;
const SECRET_IN_URL = /(?<=https?:\/\/)[^/@\s]+@/g;
const MAX_BYTES = 1024 * 1024;

export const mayHoldToken = (file: string): boolean => SETTINGS.test(file);

/** The text less its secrets. Undefined when it has none. */
export function withoutTokens(file: string): string | undefined {
  const text = textAt(file, MAX_BYTES);
  const cleaned = text.replace(SECRET_LINE, '').replace(SECRET_IN_URL, '');
  return cleaned === text ? undefined : cleaned;
}
