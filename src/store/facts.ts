import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, messageOf } from '../core/failure.js';
import { withLock } from '../system/lock.js';
import { readUserFile } from '../system/read-file.js';
import { decode, encode, PLAIN_UTF8 } from '../system/text.js';
import { writeWhole } from '../system/write-file.js';

const VERSION = 1;
const HEADER = `<!-- panemate memory, version ${VERSION}. One fact a line. Edit it freely. -->`;
const COMMENT = /<!--[\s\S]*?-->/g;
const BULLET = /^(?:[-*+•–]|\d+[.)])(?:\s+|$)/;
const NO_FACT = /^(?:#+(?:\s|$)|[-=*_\s]*$)/;

interface Item {
  text: string;
  /** The indexes of its lines. */
  lines: number[];
}

export const factsPath = (stateFolder: string): string => join(stateFolder, 'memory.md');

/** Oldest first. */
export function listFacts(stateFolder: string): string[] {
  return itemsIn(read(stateFolder)).map(({ text }) => text);
}

/** False when it was there already. The caller has made sure that it holds no secret. */
export function addFact(stateFolder: string, fact: string): Promise<boolean> {
  const keyOf = (text: string): string => tidy(text).toLowerCase().replace(/\.$/, '');
  return change(stateFolder, (text) => {
    if (itemsIn(text).some((item) => keyOf(item.text) === keyOf(fact))) return undefined;
    return `${text.trimEnd() || HEADER}\n- ${tidy(fact)}\n`;
  });
}

/** Every other line stays as the user wrote it. */
export async function forgetFacts(stateFolder: string, facts: readonly string[]): Promise<void> {
  await change(stateFolder, (text) => {
    const doomed = new Set(itemsIn(text).flatMap((item) => (facts.includes(item.text) ? item.lines : [])));
    const kept = text.split('\n').filter((_, index) => !doomed.has(index));
    return doomed.size > 0 ? kept.join('\n') : undefined;
  });
}

/** So that an editor finds a private file that explains itself. */
export async function createFactsFile(stateFolder: string): Promise<void> {
  if (!existsSync(factsPath(stateFolder))) await change(stateFolder, (text) => text || `${HEADER}\n`);
}

function read(stateFolder: string): string {
  const path = factsPath(stateFolder);
  const text = readUserFile(path) ?? '';
  if (Number(/<!--\s*panemate memory, version (\d+)/.exec(text)?.[1]) > VERSION)
    throw new Failure('failed', `${path} was written by a newer panemate. Update panemate to use it.`);
  if (text.includes('\0')) throw new Failure('failed', `${path} is not text. Save it as UTF-8, or remove it.`);
  return text;
}

async function change(stateFolder: string, edit: (text: string) => string | undefined): Promise<boolean> {
  const path = factsPath(stateFolder);
  try {
    return await withLock(stateFolder, 'memory', async () => {
      const edited = edit(read(stateFolder));
      if (edited !== undefined) await writeWhole(path, inEncodingOf(path, edited), { isPrivate: true });
      return edited !== undefined;
    });
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw new Failure('failed', `${path} cannot be saved (${messageOf(error)}). Make room, or check its permissions.`);
  }
}

/** To convert the file would make a wrong guess at its encoding final. */
function inEncodingOf(path: string, text: string): Buffer {
  try {
    return encode(text, (existsSync(path) && decode(readFileSync(path))?.encoding) || PLAIN_UTF8);
  } catch (error) {
    throw new Failure('failed', `${path} cannot be saved. ${messageOf(error)}`);
  }
}

/** A fact is a line, with or without a bullet, and the lines that are indented under it. */
function itemsIn(text: string): Item[] {
  const uncommented = text.replace(COMMENT, (found, at: number) =>
    /(?:^|\n)\s*$/.test(text.slice(Math.max(0, at - 40), at)) ? found.replace(/[^\n]/g, '') : found,
  );
  const items: Item[] = [];
  let open: { item: Item; indent: number } | undefined;
  for (const [index, line] of uncommented.split('\n').entries()) {
    const [words, indent] = [tidy(line), line.length - line.trimStart().length];
    if (NO_FACT.test(words)) open = undefined;
    else if (open && indent > open.indent + 1 && !BULLET.test(words)) {
      open.item.text += ` ${words}`;
      open.item.lines.push(index);
    } else {
      open = { item: { text: words.replace(BULLET, ''), lines: [index] }, indent };
      items.push(open.item);
    }
  }
  return items;
}

function tidy(text: string): string {
  return text.normalize().replace(/\s+/g, ' ').trim();
}
