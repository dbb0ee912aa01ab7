import { existsSync, realpathSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Environment } from '../../core/shell.js';
import { namesInFolder } from '../../system/names.js';
import { type ManualParagraph, readRoff } from './roff.js';

export interface Page {
  /** Such as `git-commit`. */
  name: string;
  /** The folder that holds `man1`. */
  root: string;
  entries: ManualParagraph[];
}

const PROGRAM_SECTIONS = ['1', '8', '6'];
export const ALL_SECTIONS = [...PROGRAM_SECTIONS, '5', '7'];

const SYSTEM_ROOTS = [
  '/usr/local/share/man',
  '/usr/share/man',
  '/opt/homebrew/share/man',
  '/Library/Developer/CommandLineTools/usr/share/man',
];
const PAGE_NAME = /^[\w[][\w.+:@-]{0,100}$/;
const MAX_PAGE_BYTES = 4_000_000;
const MAX_LINKS = 4;
const MAX_CACHED = 64;

const cache = new Map<string, ManualParagraph[]>();

export function isPageName(name: string): boolean {
  return PAGE_NAME.test(name);
}

/** Where pages are looked for, in order. As for `man`, an empty item of MANPATH stands for the usual places. */
export function manualRoots(environment: Environment, programFile?: string): string[] {
  const folders = (environment.PATH ?? '').split(delimiter);
  const own = programFile ? [dirname(programFile), dirname(realpathSync(programFile))] : [];
  const usual = [...[...own, ...folders].flatMap(rootsBeside), ...SYSTEM_ROOTS];
  const roots = (environment.MANPATH ?? '').split(delimiter).flatMap((root) => root || usual);
  return [...new Set(roots)].filter((root) => isAbsolute(root) && existsSync(root));
}

function rootsBeside(folder: string): string[] {
  return ['../share/man', '../man', '../gnuman'].map((relative) => join(folder, relative));
}

/** Undefined when there is no such page, or it cannot be read. */
export async function findPage(name: string, roots: string[], sections = PROGRAM_SECTIONS): Promise<Page | undefined> {
  if (!isPageName(name)) return undefined;
  for (const section of sections) {
    for (const root of roots) {
      const file = ['', 'ssl', 'p']
        .map((suffix) => plainOrPacked(join(root, `man${section}`, `${name}.${section}${suffix}`)))
        .find(Boolean);
      const entries = file ? await entriesOf(file, name, root).catch(() => []) : [];
      if (entries.length > 0) return { name, root, entries };
    }
  }
  return undefined;
}

export function pageNames(roots: string[]): string[] {
  return roots
    .flatMap((root) => ALL_SECTIONS.map((section) => join(root, `man${section}`)))
    .flatMap(namesInFolder)
    .map((file) => file.replace(/\.\d\w*(\.\w+)?$/, ''));
}

function plainOrPacked(path: string): string | undefined {
  return [`${path}.gz`, path].find((file) => existsSync(file));
}

async function entriesOf(file: string, name: string, root: string, links = 0): Promise<ManualParagraph[]> {
  const status = await stat(file);
  if (!status.isFile() || status.size > MAX_PAGE_BYTES) return [];
  const key = `${file} ${status.mtimeMs} ${status.size}`;
  const cached = cache.get(key);
  if (cached) return cached;

  const bytes = await readFile(file);
  const source = (file.endsWith('.gz') ? gunzipSync(bytes, { maxOutputLength: MAX_PAGE_BYTES }) : bytes).toString();
  const link = /^\.S[Hh]/m.test(source) ? null : /^\.so +(man\w+\/)?(\w[\w.+:@-]*)\s*$/m.exec(source);
  if (link) {
    const target = plainOrPacked(join(link[1] ? join(root, link[1]) : dirname(file), link[2] as string));
    return target && links < MAX_LINKS ? entriesOf(target, name, root, links + 1) : [];
  }
  const entries = readRoff(source, name);
  if (cache.size >= MAX_CACHED) cache.delete(cache.keys().next().value as string);
  cache.set(key, entries);
  return entries;
}
