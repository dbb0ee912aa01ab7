import { readdir } from 'node:fs/promises';
import { extname } from 'node:path';
import { onOneLine } from '../files/listing.js';
import { textPieces } from '../files/text-file.js';
import { keptPart } from '../privacy/secrets/cutting.js';
import { codeBlock } from './excerpt.js';
import type { Workspace } from './workspace.js';

const MAX_NAMES = 20;
const MAX_NAMES_BYTES = 200;
const MAX_HEAD_BYTES = 220;
const MAX_HEAD_LINES = 8;
/** Of these, each line is like the next. */
const RECORDS = /\.(?:[ct]sv|log|jsonl|ndjson)(?:\.\d+)?$/i;
const DOCUMENTS = /\.(?:pdf|docx)$/i;
const TABLES = /\.(?:xls[xm]|[ct]sv(?:\.gz)?)$/i;

/** One line of names. Of many, it has some of each kind. */
export async function describeFolder(path: string, workspace: Workspace): Promise<string | undefined> {
  const entries = await readdir(path, { withFileTypes: true }).catch(() => undefined);
  if (!entries) return undefined;
  const seen = new Map<string, number>();
  const ranked = entries
    .filter(({ name }) => !name.startsWith('.') || name === '.gitignore')
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map((entry) => {
      const kind = entry.isDirectory() ? '/' : extname(entry.name);
      seen.set(kind, (seen.get(kind) ?? 0) + 1);
      const name = /[\s,]/.test(entry.name) ? JSON.stringify(entry.name) : onOneLine(entry.name);
      return { name: kind === '/' ? `${name}/` : name, rank: seen.get(kind) as number };
    })
    .sort((a, b) => a.rank - b.rank);
  const names = ranked.slice(0, MAX_NAMES).map(({ name }) => name);
  while (Buffer.byteLength(names.join(', ')) > MAX_NAMES_BYTES) names.pop();
  const more = ranked.length > names.length ? [`and ${ranked.length - names.length} more`] : [];
  const title = path === workspace.cwd ? 'This folder' : `${onOneLine(workspace.nameOf(path))}/`;
  return `${title} holds: ${[...names.sort(), ...more].join(', ') || 'nothing'}`;
}

/** About the first 64 KB, with plain line ends. Undefined for what is not text. */
export async function startOf(path: string, { signal }: Workspace): Promise<string | undefined> {
  try {
    let start = '';
    for await (const piece of textPieces({ name: path, path }, signal)) {
      start += piece;
      if (start.length > 60_000) break;
    }
    return start.replace(/\r\n?/g, '\n');
  } catch {
    signal.throwIfAborted();
    return undefined;
  }
}

/** Enough to show the file's form. */
export async function describeHead(path: string, workspace: Workspace): Promise<string | undefined> {
  if (DOCUMENTS.test(path)) return (await import('./tables.js')).describeDocument(path, workspace);
  const tables = TABLES.test(path) && (await (await import('./tables.js')).describeTables(path, workspace));
  if (tables) return tables;
  const start = (await startOf(path, workspace))?.slice(0, 8192).trimEnd();
  if (!start) return undefined;
  const lines = start.split('\n').slice(0, RECORDS.test(path) ? 2 : MAX_HEAD_LINES);
  while (lines.length > 1 && Buffer.byteLength(lines.join('\n')) > MAX_HEAD_BYTES) lines.pop();
  const head = lines.join('\n').slice(0, MAX_HEAD_BYTES).toWellFormed();
  const text = keptPart('', head, start.slice(head.length));
  return `${onOneLine(workspace.nameOf(path))} ${head === start ? 'holds' : 'begins'}:\n${codeBlock(text)}`;
}
