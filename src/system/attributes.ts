import { getAttributeSync, listAttributesSync, removeAttributeSync, setAttributeSync } from '@napi-rs/xattr';

/** Extended attributes by name, with their values in base64. On Linux a file's ACL is one of them. */
export type Attributes = Record<string, string>;

/** Undefined when there are none, as on a file system without them. A symbolic link is not followed. */
export function readAttributes(path: string): Attributes | undefined {
  try {
    const names = listAttributesSync(path).sort();
    if (names.length === 0) return undefined;
    return Object.fromEntries(names.map((name) => [name, getAttributeSync(path, name)?.toString('base64') ?? '']));
  } catch {
    return undefined;
  }
}

/** Leaves the file with exactly these. Returns the names that the system would not let it set or remove. */
export function writeAttributes(path: string, wanted: Attributes = {}): string[] {
  const present = readAttributes(path) ?? {};
  return Object.keys({ ...present, ...wanted }).filter((name) => {
    const value = wanted[name];
    try {
      if (value === undefined) removeAttributeSync(path, name);
      else if (value !== present[name]) setAttributeSync(path, name, Buffer.from(value, 'base64'));
      return false;
    } catch {
      return true;
    }
  });
}
