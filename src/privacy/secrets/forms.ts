import { textInBase64 } from './base64.js';
import type { SecretMatch } from './finding.js';
import { isCommon } from './known-values.js';
import { linesOfKey } from './private-keys.js';

const LEAD_LENGTH = 24;
const PLAIN_WORD = /^[a-z][a-z-]{3,23}$/;
/** A word as a key, in a path or an image, or as the name of a user, a database or a host. */
const AS_A_NAME =
  /(?<=\/|(?:name|user|database|db|image|host)["']?(?:: |=| = )["']?)[a-z][a-z-]{3,23}\b|(?<![\w-])[a-z][a-z-]{3,23}(?=:\r?$|\/)/gim;

interface Form {
  value: string;
  /** The text that must come before a value that is too common to be hidden everywhere. */
  lead: string;
}

/** The ways in which the secrets of a text can show again. */
export function formsOf(text: string, findings: SecretMatch[]): Form[] {
  let names: Set<string> | undefined;
  // Where the password is `gitea`, hiding each `gitea` would garble the text, and tell the password.
  const isAlsoAName = (word: string): boolean => {
    names ??= new Set(text.match(AS_A_NAME));
    return names.has(word);
  };
  return findings.flatMap(({ start, value: found }) =>
    spellingsOf(found).flatMap((value) => {
      if (!isCommon(value) && !(PLAIN_WORD.test(value) && isAlsoAName(value))) return { value, lead: '' };
      const lead = /[\w-]+[^\w\n]+$/.exec(text.slice(Math.max(0, start - LEAD_LENGTH), start))?.[0];
      return lead ? { value, lead } : [];
    }),
  );
}

/** A line at a time, out of its JSON string, and decoded. */
function spellingsOf(value: string): string[] {
  if (value.includes('PRIVATE KEY')) return linesOfKey(value);
  const decoded = textInBase64(value)?.trim() ?? '';
  const spellings = [value, value.replace(/\\(["\\/])/g, '$1'), decoded.includes('\n') ? '' : decoded];
  return [...new Set(spellings.flatMap((one) => one.split('\n').map((line) => line.trim())))].filter(Boolean);
}
