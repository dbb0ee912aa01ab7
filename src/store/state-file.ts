import { basename, dirname } from 'node:path';
import { withLock } from '../system/lock.js';
import { readUserFile } from '../system/read-file.js';
import { writeWhole } from '../system/write-file.js';

/** A small JSON file of panemate's own. Undefined when it is absent, damaged or of another version. */
export function readStateFile<Value>(path: string, schema: { parse(value: unknown): Value }): Value | undefined {
  try {
    const text = readUserFile(path);
    return text ? schema.parse(JSON.parse(text)) : undefined;
  } catch {
    return undefined;
  }
}

/** Whole or not at all, and private. */
export function writeStateFile(path: string, value: object): Promise<void> {
  return writeWhole(path, `${JSON.stringify(value, null, 2)}\n`, { isPrivate: true });
}

/** `change` reads the file, under its lock, and returns the new value, or undefined to leave it. Tells whether it wrote. */
export function changeStateFile(path: string, change: () => object | undefined): Promise<boolean> {
  return withLock(dirname(path), basename(path), async () => {
    const value = change();
    if (value) await writeStateFile(path, value);
    return value !== undefined;
  });
}
