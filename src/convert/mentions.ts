import { resolve } from 'node:path';
import { expand } from '../command/effects/expand.js';
import { homeFolder } from '../config/paths.js';
import type { ShellFacts } from '../core/shell.js';
import { namesInFolder, targetStats } from '../system/names.js';
import { formatOf, formatsCalled } from './formats.js';

export interface Mention {
  /** `new` is a file or folder that does not exist. */
  kind: 'files' | 'folder' | 'new';
  /** Absolute. */
  paths: string[];
}

const MAX_WORDS_IN_NAME = 10;
/** Stands for a mention in the text, followed by a letter for its index. */
export const MARK = '§';

/** Takes the files, patterns and folders out of a request. A name with spaces needs no quotes. */
export function mentionsIn(request: string, facts: ShellFacts): { mentions: Mention[]; rest: string } {
  const words = request.replaceAll(MARK, '').split(/\s/);
  const [mentions, rest]: [Mention[], string[]] = [[], []];
  for (let at = 0; at < words.length; ) {
    let count = Math.min(MAX_WORDS_IN_NAME, words.length - at);
    let found: Mention | undefined;
    for (; count > 0 && !found; count--)
      found = mentionOf(words.slice(at, at + count).join(' '), words.slice(0, at), words[at + count] ?? '', facts);
    const taken = found ? count + 1 : 1;
    const ending = /[,;.]$/.exec(words[at + taken - 1] ?? '')?.[0] ?? '';
    rest.push(found ? `${MARK}${String.fromCodePoint(0x4e00 + mentions.push(found) - 1)}${ending}` : (words[at] ?? ''));
    at += taken;
  }
  return { mentions, rest: rest.join(' ') };
}

export const mentionAt = (word: string, mentions: Mention[]): Mention | undefined =>
  word.startsWith(MARK) ? mentions[(word.codePointAt(1) ?? 0) - 0x4e00] : undefined;

function mentionOf(
  text: string,
  before: string[],
  after: string,
  { cwd, environment }: ShellFacts,
): Mention | undefined {
  const home = homeFolder(environment);
  const bare = text.replace(/^@|(?<=[^.])[,;:.!?]+$/g, '');
  const quoted = /^(["'`“‘])([^"`“”]+)["'`”’]$/.exec(bare)?.[2];
  const name = (quoted ?? bare.replaceAll('\\ ', ' ')).replace(/^~(?=\/|$)/, () => home);
  if (!name || name.includes('\0')) return undefined;
  const path = resolve(cwd, name);
  const stats = targetStats(path);
  if (stats?.isFile()) return name.includes('.') ? { kind: 'files', paths: [path] } : undefined;

  const lead = before.slice(-3).join(' ').toLowerCase();
  const isCalledFolder =
    name.endsWith('/') || /^(?:folder|dir)/i.test(after) || /(?:folder|dir\w*)(?: called| named)?$/.test(lead);
  const isWord = quoted !== undefined || !/(?<!\\) /.test(bare);
  // A folder may be called `pdf`, `images` or `small`.
  const isFolderHere =
    /[/~]/.test(bare) ||
    /\b(?:in|from|under|inside)(?: the| my)?$/.test(lead) ||
    (/\b(?:into|to|the|my|all|convert|shrink|resize)$/.test(lead) && !formatsCalled(name.toLowerCase())[0]);
  if (stats) return isCalledFolder || isFolderHere ? { kind: 'folder', paths: [path] } : undefined;
  if (!isWord) return undefined;
  if (/[*?]/.test(name)) {
    const parts = name.split(/([*?])/).map((piece, at) => ({ kind: at % 2 ? 'glob' : 'text', text: piece }) as const);
    const paths = expand({ text: name, parts }, cwd, home).paths.filter(
      (one) => formatOf(one) && targetStats(one)?.isFile(),
    );
    return paths[0] ? { kind: 'files', paths: paths.map((one) => resolve(one)).sort(byName) } : undefined;
  }
  const isArticle =
    /^(?:an?|the|this|that|same|current|new|separate|another|its|their|own|my|one|called|named|and|in|to|into)$/i.test(
      name,
    );
  if (formatOf(name) || (isCalledFolder && !isArticle)) {
    const inOtherCase = namesInFolder(cwd).find((one) => one.toLowerCase() === name.toLowerCase());
    const isResult = /\b(?:to|into|as|called|named)$/.test(lead);
    return inOtherCase && !isResult
      ? { kind: 'files', paths: [resolve(cwd, inOtherCase)] }
      : { kind: 'new', paths: [path] };
  }
  return undefined;
}

/** `page2` comes before `page10`. */
export const byName = (one: string, other: string): number => one.localeCompare(other, 'en', { numeric: true });
