import { definerFor } from '../files/outline.js';
import type { Client, Spot } from './client.js';
import { wordPattern } from './mentions.js';
import { linesOf, sourceAt } from './source.js';

export interface SymbolName {
  name: string;
  /** The class, type, module or package that it is in. */
  owner?: string;
}

export interface FoundSymbol {
  definition: Spot;
  /** One for each line. */
  uses: Spot[];
}

export interface Lookup {
  symbols: FoundSymbol[];
  /** Lines that seem to use the name, where the server cannot tell what it is, as on a value of unknown type. */
  unsure: Spot[];
  /** There may be other symbols of that name, or more uses. */
  isCut: boolean;
}

interface Probe {
  spot: Spot;
  defines: boolean;
  followsOwner: boolean;
  /** It is called, or follows a dot. */
  looksUsed: boolean;
  rank: number;
}

const MAX_SYMBOLS = 5;
const MAX_PROBES = 60;
const PART = String.raw`[\p{ID_Start}_$][\p{ID_Continue}$]*`;
const QUALIFIED = new RegExp(String.raw`^(?:\w+ )?(?:(?:${PART}\.)*(${PART})(?:\.|::|#))?(${PART})(?:\(.*\))?$`, 'u');

/** Takes it as models write it: `total`, `Cart.total()`, `def total`. */
export function parseName(text: string): SymbolName | undefined {
  const [, owner, name] = (text.length < 300 && QUALIFIED.exec(text.trim().replace(/^[`'"]+|[`'"]+$/g, ''))) || [];
  return name ? { name, owner: /^(?:self|this|cls)$/.test(owner ?? '') ? undefined : owner } : undefined;
}

const lineOf = ({ path, line }: Spot): string => `${path}:${line}`;

/**
 * A server wants a line and a column. So each place where the word stands is a probe, unless an earlier answer has
 * accounted for it. That also finds locals and a library's names, which a server's own index lacks.
 */
export async function lookUp(client: Client, { name, owner }: SymbolName, paths: readonly string[]): Promise<Lookup> {
  const texts = new Map<string, string>();
  for (const path of paths) texts.set(path, (await sourceAt(path)) ?? '');
  const probes = [...texts].flatMap(([path, text]) => probesIn(path, text, { name, owner }));
  const symbols: FoundSymbol[] = [];
  const [defined, used, unsure] = [new Map<string, FoundSymbol>(), new Set<string>(), new Map<string, Spot>()];
  const result = (isCut: boolean): Lookup => {
    const isUntold = (spot: Spot): boolean => !used.has(lineOf(spot)) && !defined.has(lineOf(spot));
    return { symbols, unsure: [...unsure.values()].filter(isUntold), isCut };
  };
  let asked = 0;
  for (const { spot, defines, followsOwner, looksUsed } of probes.sort((a, b) => b.rank - a.rank)) {
    if (defined.has(lineOf(spot)) || (used.has(lineOf(spot)) && !defines)) continue;
    if (symbols.length === MAX_SYMBOLS || ++asked > MAX_PROBES) return result(true);
    await client.show(spot.path, texts.get(spot.path) ?? '');
    const definitions = await client.definitionsOf(spot);
    const [definition] = definitions;
    if (!definition || (await isForAnyName(definition, texts))) {
      if (looksUsed) unsure.set(lineOf(spot), spot);
      continue;
    }
    let found = defined.get(lineOf(definition));
    if (!found) {
      if (owner && !followsOwner && !(await isIn(owner, definition, client, texts))) continue;
      found = { definition, uses: [] };
      symbols.push(found);
    }
    for (const each of definitions) defined.set(lineOf(each), found);
    // Also for a known symbol: the server may not have listed this file until it was shown it.
    const references = [...found.uses, ...(await client.referencesTo(spot)), spot];
    const uses = new Map(references.map((each) => [lineOf(each), each]));
    for (const line of uses.keys()) used.add(line);
    uses.delete(lineOf(definition));
    found.uses = [...uses.values()];
  }
  return result(false);
}

/** The lines of a file that no server reads, such as a component's, which have the name. */
export async function mentionsIn(path: string, { name }: SymbolName): Promise<Spot[]> {
  const word = wordPattern([name]);
  const lines = linesOf((await sourceAt(path)) ?? '');
  return lines.flatMap((content, line) => (word.test(content) ? { path, line, character: 0 } : []));
}

function probesIn(path: string, text: string, { name, owner }: SymbolName): Probe[] {
  const [word, definedOn] = [wordPattern([name], 'g'), definerFor(path)];
  return linesOf(text).flatMap((content, line) =>
    [...content.matchAll(word)].slice(0, 3).map(({ index: character }) => {
      const defines = definedOn(content) === name;
      const followsOwner = content.slice(0, character).match(/([\w$]+)\.$/)?.[1] === owner && owner !== undefined;
      const isComment = /^\s*(?:\/\/|\/?\*|#)/.test(content);
      const looksUsed = !isComment && (content[character - 1] === '.' || content[character + name.length] === '(');
      const rank = defines ? 2 : isComment ? 0 : 1;
      return { spot: { path, line, character }, defines, followsOwner, looksUsed, rank };
    }),
  );
}

/** TypeScript takes `[key: string]: string` for the definition of `process.env.PORT`. */
async function isForAnyName({ path, line, character }: Spot, texts: Map<string, string>): Promise<boolean> {
  const content = linesOf(texts.get(path) ?? (await sourceAt(path)) ?? '')[line] ?? '';
  return /^(?:readonly )?\[\w+ ?:/.test(content.slice(character));
}

async function isIn(owner: string, definition: Spot, client: Client, texts: Map<string, string>): Promise<boolean> {
  const { path } = definition;
  const text = texts.get(path);
  if (text !== undefined) await client.show(path, text);
  // gopls calls a method `(*Cart).Total`.
  const around = text === undefined ? [] : await client.namesAround(definition);
  const isInModule =
    around.length <= 1 &&
    path
      .replace(/\.\w+$/, '')
      .split('/')
      .slice(-2)
      .includes(owner);
  return isInModule || wordPattern([owner]).test(around.join(' '));
}
