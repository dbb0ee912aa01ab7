import { appendFileSync, closeSync, fstatSync, mkdirSync, openSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../config/paths.js';

const NEWLINE = 0x0a;

/** Appends one line, with every string in it passed through `redact`. */
export function appendLine(path: string, value: object, redact: (text: string) => string): void {
  const line = JSON.stringify(value, (_, field: unknown) => (typeof field === 'string' ? redact(field) : field));
  mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
  const file = openSync(path, 'a+', PRIVATE_FILE);
  try {
    appendFileSync(file, `${endsTorn(file) ? '\n' : ''}${line}\n`);
  } finally {
    closeSync(file);
  }
}

/** The whole lines. One that a crash or a full disk tore is passed over. */
export function parseLines(text: string): unknown[] {
  return text.split('\n').flatMap((line) => {
    try {
      return [JSON.parse(line)];
    } catch {
      return [];
    }
  });
}

function endsTorn(file: number): boolean {
  const { size } = fstatSync(file);
  const last = Buffer.alloc(1);
  return size > 0 && readSync(file, last, 0, 1, size - 1) === 1 && last[0] !== NEWLINE;
}
