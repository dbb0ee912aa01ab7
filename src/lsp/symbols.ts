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
  /** There may be other symbols of that name. */
  isCut: boolean;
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
  const [defined, used] = [new Map<string, FoundSymbol>(), new Set<string>()];
  let asked = 0;
  for (const { spot, defines, followsOwner } of probes.sort((a, b) => b.rank - a.rank)) {
    if (defined.has(lineOf(spot)) || (used.has(lineOf(spot)) && !defines)) continue;
    if (symbols.length === MAX_SYMBOLS || ++asked > MAX_PROBES) return { symbols, isCut: true };
    await client.show(spot.path, texts.get(spot.path) ?? '');
    const definitions = await client.definitionsOf(spot);
    const [definition] = definitions;
    if (!definition) continue;
    const known = defined.get(lineOf(definition));
    if (known) {
      // A server lists a new file some time after it is told of it, and its references lack that file until then.
      if (!used.has(lineOf(spot))) known.uses.push(spot);
      used.add(lineOf(spot));
      continue;
    }
    if (owner && !followsOwner && !(await isIn(owner, definition, client, texts))) continue;
    const references = await client.referencesTo(spot);
    for (const each of references) used.add(lineOf(each));
    const uses = new Map(references.map((each) => [lineOf(each), each]));
    uses.delete(lineOf(definition));
    const found = { definition, uses: [...uses.values()] };
    for (const each of definitions) defined.set(lineOf(each), found);
    symbols.push(found);
  }
  return { symbols, isCut: false };
}

function probesIn(
  path: string,
  text: string,
  { name, owner }: SymbolName,
): { spot: Spot; defines: boolean; followsOwner: boolean; rank: number }[] {
  const [word, definedOn] = [wordPattern([name], 'g'), definerFor(path)];
  return linesOf(text).flatMap((content, line) =>
    [...content.matchAll(word)].slice(0, 3).map(({ index: character }) => {
      const defines = definedOn(content) === name;
      const followsOwner = content.slice(0, character).match(/([\w$]+)\.$/)?.[1] === owner && owner !== undefined;
      const isComment = /^\s*(?:\/\/|\/?\*|#)/.test(content);
      return { spot: { path, line, character }, defines, followsOwner, rank: defines ? 2 : isComment ? 0 : 1 };
    }),
  );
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
