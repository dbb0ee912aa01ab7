import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { codeOf, Failure, messageOf } from '../core/failure.js';
import { decode } from './text.js';

/** The text of a file that the user edits, however their editor saved it. Undefined when there is no such file. */
export function readUserFile(path: string, maxMegabytes = 100): string | undefined {
  let bytes: Buffer;
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    // A pipe or a device, which a project can link to, might never end.
    if (!stats.isFile())
      throw new Failure('failed', `${path} is not an ordinary file.`, { cure: 'Replace it with one, or remove it.' });
    if (stats.size > maxMegabytes * 1e6)
      throw new Failure('failed', `${path} is over ${maxMegabytes} MB.`, { cure: 'Shorten it, or remove it.' });
    bytes = readFileSync(path);
  } catch (error) {
    if (error instanceof Failure) throw error;
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw new Failure('failed', `Cannot read ${path} (${messageOf(error)}).`, { cure: 'Check its permissions.' });
  }
  const found = decode(bytes);
  if (!found) throw new Failure('failed', `${path} is not text.`, { cure: 'Save it as UTF-8, or remove it.' });
  return found.text.replace(/\r\n?/g, '\n');
}

/** As `readUserFile`, for a file that is only a hint: empty when it cannot be had. */
export function userTextAt(path: string, maxMegabytes = 1): string {
  try {
    return readUserFile(path, maxMegabytes) ?? '';
  } catch {
    return '';
  }
}

/** The path as the file is spelt on disk, so that `agents.md` or `Config.toml` counts on Linux as it does on macOS. */
export function asSpelt(path: string): string {
  if (existsSync(path)) return path;
  const name = basename(path).toLowerCase();
  const capitals = [/^/, /^./, /^[^.]+/, /.+/].map((part) => name.replace(part, (letters) => letters.toUpperCase()));
  return capitals.map((spelling) => join(dirname(path), spelling)).find((other) => existsSync(other)) ?? path;
}
