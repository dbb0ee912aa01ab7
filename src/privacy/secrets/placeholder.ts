import { randomBytes, randomInt } from 'node:crypto';

/** Also matches one that a model cut short or put in capitals, so that it is resolved or reported, never run. */
export const PLACEHOLDER = /REDACTED_\d[0-9a-f]{3,7}/gi;

/** Random, so that it says nothing of the value and means nothing to another process. */
export function newPlaceholder(): string {
  return `REDACTED_${randomInt(10)}${randomBytes(4).toString('hex').slice(1)}`;
}

export function canonicalPlaceholder(found: string): string {
  return found.toLowerCase().replace('redacted', 'REDACTED');
}
