import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { PRIVATE_FILE } from '../../config/paths.js';
import { codeOf, Failure } from '../../core/failure.js';

export const VERSION = 1;

const absolutePath = z.string().startsWith('/');

const entrySchema = z.object({
  kind: z.enum(['file', 'folder', 'link', 'special']),
  mode: z.int(),
  size: z.number(),
  mtimeMs: z.number(),
  ctimeMs: z.number(),
  inode: z.number(),
  links: z.int(),
  uid: z.int(),
  gid: z.int(),
  /** Of a link. */
  target: z.string().optional(),
  /** Only the mode and the time are looked after. */
  modeOnly: z.literal(true).optional(),
  /** The name of a file's copy under `files/`. */
  copy: z.int().optional(),
  /** SHA-256 of a file as the command left it. */
  digest: z.string().optional(),
});

const gitStateSchema = z.object({
  /** A branch's full name, or a commit. */
  head: z.string(),
  branches: z.record(z.string(), z.string()),
  /** A digest of what is staged. The index file itself changes with each `git status`. */
  staged: z.string(),
});

const headerSchema = z.object({ version: z.literal(VERSION), label: z.string(), bytes: z.number() });

const recordSchema = z.object({
  scope: z.object({
    cwd: z.string(),
    targets: z.array(z.object({ path: absolutePath, deep: z.boolean(), contents: z.boolean() })),
    repository: absolutePath.optional(),
  }),
  savedAtMs: z.number(),
  /** Until then `paths` holds all that existed, with no `after`. From then on it holds only what changed. */
  sealed: z.boolean(),
  paths: z.array(z.object({ path: absolutePath, before: entrySchema.optional(), after: entrySchema.optional() })),
  git: z.object({ before: gitStateSchema, after: gitStateSchema.optional() }).optional(),
});

export type Entry = z.output<typeof entrySchema>;
export type GitState = z.output<typeof gitStateSchema>;
export type Header = z.output<typeof headerSchema>;
export type LevelRecord = z.output<typeof recordSchema>;
export type Change = LevelRecord['paths'][number];

export const copiesFolder = (level: string): string => join(level, 'files');
export const copyPath = (level: string, copy: number): string => join(copiesFolder(level), String(copy));
export const indexCopyPath = (level: string): string => join(level, 'index');

export const readHeader = (level: string): Promise<Header> => read(level, 'level.json', headerSchema);
export const readRecord = (level: string): Promise<LevelRecord> => read(level, 'paths.json', recordSchema);

export async function writeLevel(level: string, header: Header, record: LevelRecord): Promise<void> {
  for (const [name, data] of Object.entries({ 'paths.json': record, 'level.json': header })) {
    await writeFile(join(level, `${name}.new`), JSON.stringify(data), { mode: PRIVATE_FILE, flush: true });
    await rename(join(level, `${name}.new`), join(level, name));
  }
}

async function read<Data>(level: string, name: string, schema: z.ZodType<Data>): Promise<Data> {
  let data: { version?: unknown } | undefined;
  try {
    data = JSON.parse(await readFile(join(level, name), 'utf8'));
    return schema.parse(data);
  } catch (cause) {
    const isNewer = typeof data?.version === 'number' && data.version > VERSION;
    const message = isNewer
      ? `The undo copy in ${level} is from a newer panemate. Use that version to undo it.`
      : `The undo copy in ${level} cannot be read (${codeOf(cause) ?? 'damaged'}). Move that folder away to reach older ones.`;
    throw new Failure('failed', message, { cause });
  }
}
