import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../config/paths.js';

/** A small JSON file of panemate's own. Undefined when it is absent, damaged or of another version. */
export function readStateFile<Value>(path: string, schema: { parse(value: unknown): Value }): Value | undefined {
  try {
    return schema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return undefined;
  }
}

/** Whole or not at all, and private. */
export function writeStateFile(path: string, value: object): void {
  writeStateText(path, `${JSON.stringify(value, null, 2)}\n`);
}

export function writeStateText(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
  const draft = `${path}.${process.pid}`;
  try {
    writeFileSync(draft, text, { mode: PRIVATE_FILE });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
