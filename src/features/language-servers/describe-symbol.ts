import { relative } from 'node:path';
import type { TurnScope } from '../../agent/scope.js';
import { counted } from '../../core/quantities.js';
import { onOneLine } from '../../files/listing.js';
import type { Spot } from '../../lsp/client.js';
import { filesMentioning, isComponent } from '../../lsp/mentions.js';
import { linesOf, sourceAt } from '../../lsp/source.js';
import { type Lookup, lookUp, mentionsIn, type SymbolName } from '../../lsp/symbols.js';
import { isWithin } from '../../system/paths.js';
import type { Here, Servers } from './servers.js';

export interface SymbolQuestion {
  symbol: SymbolName;
  /** A file or folder that has the name. Its uses are found everywhere. */
  within?: string;
  leavesOutUses?: boolean;
  maxBytes: number;
}

const MAX_FILES = 300;
const MAX_WIDTH = 160;
const NOTES_BYTES = 200;

/** Where each symbol of that name is defined and used. Undefined unless every server that it concerns has answered. */
export async function describeSymbol(
  { symbol, within, leavesOutUses, maxBytes }: SymbolQuestion,
  here: Here,
  servers: Servers,
  scope: TurnScope,
): Promise<string | undefined> {
  const lookups = await servers.patiently(scope.signal, async (signal): Promise<(Lookup | undefined)[]> => {
    const isWanted = (path: string): boolean => isWithin(path, within ?? here.root);
    const options = { isWanted, most: MAX_FILES, signal };
    const mentioning = await filesMentioning([symbol.name], here.root, options).catch(() => []);
    const answers = servers
      .byServer(mentioning, here)
      .map(({ launch, paths }) => servers.pool.use(launch, (client) => lookUp(client, symbol, paths), signal));
    const unsure: Spot[] = [];
    for (const path of mentioning.filter(isComponent).filter(here.isOpen))
      unsure.push(...(await mentionsIn(path, symbol)));
    return [...(await Promise.all(answers)), { symbols: [], unsure, isCut: mentioning.length === MAX_FILES }];
  });
  const symbols = lookups.flatMap((lookup) => lookup?.symbols ?? []);
  if (symbols.length === 0 || lookups.includes(undefined)) return undefined;

  const quote = quoter(here, scope);
  const parts: string[] = [];
  const unsure = leavesOutUses ? [] : lookups.flatMap((lookup) => lookup?.unsure ?? []);
  const share = (maxBytes - NOTES_BYTES) / (symbols.length + Math.sign(unsure.length));
  for (const { definition, uses } of symbols) {
    const title = `Defined at ${await quote(definition)}`;
    parts.push(title);
    if (leavesOutUses) continue;
    const none = unsure.length > 0 ? 'No sure use of it was found.' : 'No use of it was found.';
    parts.push(uses.length > 0 ? `Used on ${counted(uses.length, 'line')}:` : none);
    parts.push(...(await list(uses, quote, share - Buffer.byteLength(title))));
  }
  if (unsure.length > 0) {
    parts.push(`Perhaps used on ${counted(unsure.length, 'line')}, where the server cannot tell:`);
    parts.push(...(await list(unsure, quote, share)));
  }
  if (lookups.some((lookup) => lookup?.isCut)) parts.push('[There may be more. Give its class or its file.]');
  return parts.join('\n');
}

async function list(uses: Spot[], quote: (spot: Spot) => Promise<string>, maxBytes: number): Promise<string[]> {
  const lines: string[] = [];
  let room = maxBytes;
  for (const use of uses.toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line)) {
    const line = await quote(use);
    room -= Buffer.byteLength(line) + 1;
    if (room < 0) break;
    lines.push(line);
  }
  const more = uses.length - lines.length;
  return [...lines, ...(more > 0 ? [`[and ${more} more]`] : [])];
}

/** A line of a file that the model may not see unasked, such as a library's, is only named. */
function quoter({ root, cwd, isOpen }: Here, { vault }: TurnScope): (spot: Spot) => Promise<string> {
  const texts = new Map<string, string | undefined>();
  return async ({ path, line }) => {
    if (!texts.has(path)) texts.set(path, isOpen(path) ? await sourceAt(path) : undefined);
    const text = texts.get(path) ?? '';
    const shown = linesOf(text)[line]?.trim().slice(0, MAX_WIDTH).toWellFormed();
    if (shown) vault.learn(text, shown);
    return `${onOneLine(isWithin(path, root) ? relative(cwd, path) : path)}:${line + 1}${shown ? `: ${shown}` : ''}`;
  };
}
