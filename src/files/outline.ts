import { basename } from 'node:path';

export interface Definition {
  /** From 1. */
  line: number;
  name: string;
  /** The line, without its indentation and what opens its body. */
  text: string;
  /** The width of its indentation, or the level of a heading. */
  depth: number;
}

const MODIFIERS =
  '(?:(?:export|default|declare|pub(?:\\([\\w ]+\\))?|public|private|protected|internal|static|abstract|final|sealed|' +
  'open|override|async|unsafe|extern|inline|data|local|readonly|const(?= (?:fn|enum))) +)*';
const KEYWORDS =
  'function\\*?|def|defp|defmodule|fn|fun|func|sub|class|struct|enum|union|interface|trait|impl(?:<[^>]*>)?|type|' +
  'module|mod|namespace|object|record|protocol|macro_rules!';
const NO_STATEMENT = '(?!(?:if|else|for|while|switch|catch|return|throw|new|await|yield|do|case|with|function)\\b)';

const CODE = [
  new RegExp(`^\\s*${MODIFIERS}(?:${KEYWORDS}) +(?:\\([^)]*\\) *)?(?:self\\.)?([\\w$]+)(?![\\w$]*,)`),
  /^(?:export +)?(?:const|let|var|val|static) +([\w$]+) *(?:[:=;,]|$)/,
  /^\s+(?:const|let) +([\w$]+) *= *(?:async +)?(?:function\b|\([^)]*\)[^=]*=>)/,
  /^(?:# *define +|(?=[A-Z][A-Z\d_]+ *(?::[^=]+)?=[^=]))(\w+)/,
  // Methods, and functions in the manner of C and of shells.
  new RegExp(
    `^\\s*${NO_STATEMENT}(?:[\\w:<>,[\\]*&]+ +){0,5}[*&#]?(?:\\w+::)?([\\w$-]+) ?\\([^()'"]*\\)[^;=()]*\\{\\s*$`,
  ),
  new RegExp(`^${NO_STATEMENT}(?:[\\w:<>*&]+ +){1,5}[*&]?(?:\\w+::)?(\\w+)\\([^;]*[,)]$`),
];

/** By the file's name. The first group of a pattern is the name that the line defines. */
const LANGUAGES: [files: RegExp, patterns: RegExp[]][] = [
  [/\.(md|markdown|mdx)$/, [/^#{1,6} +(.+)/]],
  [/\.(toml|ini|cfg|conf|service)$/, [/^\[+([^\]]+)\]/]],
  [/\.ya?ml$/, [/^ {0,2}([\w.-]+):(?: |$)/]],
  [/\.json[c5]?$/, [/^(?: {0,4}|\t)"([^"]+)" *: *[[{]/]],
  [/^(gnu)?makefile$|\.mk$|^justfile$/, [/^(\w[\w./-]*) *:(?!=)/]],
  [/\.sql$/, [/^create +(?:\w+ +){0,3}?(?:table|view|function|procedure|index|type) +(?:if not exists +)?([\w."]+)/i]],
  [/\.(txt|log|csv|tsv|rst|html?|xml|svg|lock)$/, []],
  [/(?:)/, CODE],
];

/** Keeps the patterns quick on minified code. */
const MAX_LINE = 240;
const MAX_TEXT = 100;

/** A function that tells which name a line of that file defines. It goes by the look of the line, and parses nothing. */
export function definerFor(path: string): (line: string) => string | undefined {
  const name = basename(path).toLowerCase();
  const patterns = LANGUAGES.find(([files]) => files.test(name))?.[1] ?? [];
  return (line) => {
    if (line.length > MAX_LINE) return undefined;
    for (const pattern of patterns) {
      const defined = pattern.exec(line)?.[1];
      if (defined) return defined;
    }
    return undefined;
  };
}

/** The functions, types, headings or sections of a file, in order. */
export function outlineOf(path: string, lines: readonly string[]): Definition[] {
  const definedOn = definerFor(path);
  let isFenced = false;
  return lines.flatMap((line, index) => {
    if (line.startsWith('```')) isFenced = !isFenced;
    const name = isFenced ? undefined : definedOn(line);
    if (name === undefined) return [];
    const text = line.trim().replace(/ *[{[:]$/, '');
    const depth = /^(?:#+(?= )|\s*)/.exec(line)?.[0].length ?? 0;
    return [{ line: index + 1, name, text: text.slice(0, MAX_TEXT), depth }];
  });
}

/** One definition a line, after its number. To fit, inner ones go first, then the rest are thinned out evenly. */
export function describeOutline(definitions: readonly Definition[], maxBytes: number): string {
  const describe = (kept: readonly Definition[]): string => kept.map(({ line, text }) => `${line}: ${text}`).join('\n');
  const depths = [...new Set(definitions.map(({ depth }) => depth))].sort((a, b) => b - a);
  let kept = definitions;
  for (const depth of depths.slice(0, -1)) {
    if (Buffer.byteLength(describe(kept)) <= maxBytes) break;
    const outer = kept.filter((definition) => definition.depth < depth);
    // One class, or one title, says too little of a long file.
    if (Buffer.byteLength(describe(outer)) < maxBytes / 4) break;
    kept = outer;
  }
  for (let step = Math.ceil(Buffer.byteLength(describe(kept)) / maxBytes) || 1; step <= kept.length; step++) {
    const text = describe(kept.filter((_, index) => index % step === 0));
    if (Buffer.byteLength(text) <= maxBytes) return text;
  }
  return '';
}
