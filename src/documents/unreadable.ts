import { Failure, messageOf } from '../core/failure.js';
import { inMegabytes, MAX_FILE_BYTES } from './limits.js';

/** Its message ends a sentence that starts with the file's name, and goes on to the cure. */
export class Unreadable extends Error {}

export function damaged(kind: string, error: unknown): Unreadable {
  if (error instanceof Unreadable) return error;
  const detail = messageOf(error).split('\n')[0]?.replace(/\.$/, '').slice(0, 100);
  return new Unreadable(`is a damaged or incomplete ${kind} (${detail}). Download or save it again.`);
}

export const encrypted = (cure: string): Unreadable => new Unreadable(`is encrypted with a password. ${cure}`);

export function refuseLargeDocument(name: string, bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw new Failure('failed', `${name} is over ${inMegabytes(MAX_FILE_BYTES)}, the limit for a document or archive.`, {
    cure: 'Take out the part that you need with a command, such as zcat, unzip, tar or pdftotext.',
  });
}
