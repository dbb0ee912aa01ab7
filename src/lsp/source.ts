import { loadTextFile } from '../files/text-file.js';
import { targetStats } from '../system/names.js';

export const MAX_SOURCE_BYTES = 2 ** 20;

/** As a server is given it: decoded, with its own line ends and no BOM. Undefined for what is missing, large or no text. */
export async function sourceAt(path: string): Promise<string | undefined> {
  if ((targetStats(path)?.size ?? 0) > MAX_SOURCE_BYTES) return undefined;
  return (await loadTextFile({ name: path, path }).catch(() => undefined))?.text;
}

/** As the protocol counts them. Its columns are UTF-16 units, as a string's are. */
export const linesOf = (text: string): string[] => text.split(/\r\n?|\n/);
