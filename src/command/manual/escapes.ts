/** Roff's names for characters, and the strings that page generators define for them. */
const NAMED = new Map(
  Object.entries({
    '-': 'mi hy en',
    '—': 'em --',
    "'": "aq Aq oq cq aa C' C`",
    '"': 'dq lq rq Lq Rq L" R"',
    '`': 'ga',
    '~': 'ti',
    '^': 'ha',
    '\\': 'rs',
    '|': 'ba bv or',
    '*': 'bu **',
    '<': 'la Lt',
    '>': 'ra Gt',
    '<=': '<=',
    '>=': '>=',
    '+': 'pl',
    '=': 'eq',
  }).flatMap(([text, names]) => names.split(' ').map((name) => [name, text] as const)),
);

const SINGLE: Record<string, string> = { e: '\\', '~': ' ', '0': ' ', t: ' ' };
const DRAWS_NOTHING = '&|^,/:%)cdupz{}';

const NAME = String.raw`\(..|\[[^\]]{0,40}\]|.`;
const ESCAPE = new RegExp(
  String.raw`\\(?:[fFmMkV](?:${NAME})|n[+-]?(?:${NAME})|s[+-]?(?:\(\d\d|\[[+-]?\d+\]|\d)|[hvwlLoDXZbxN]'[^']{0,200}'|\*(${NAME})|(${NAME}))`,
  'g',
);

/** A line of roff as the text that it prints. */
export function unescaped(line: string): string {
  if (!line.includes('\\')) return line;
  return line.replace(ESCAPE, (_whole, string?: string, character?: string) => {
    const name = string ?? character ?? '';
    if (name.length > 1) return NAMED.get(name.startsWith('(') ? name.slice(1) : name.slice(1, -1)) ?? '';
    return character === undefined || DRAWS_NOTHING.includes(name) ? '' : (SINGLE[name] ?? name);
  });
}

/** The arguments of a macro, with their escapes still in place. */
export function argumentsOf(rest: string): string[] {
  return [...rest.matchAll(/"((?:[^"]|"")*)"?|(?:\\.|\S)+/g)].map(
    ([whole, quoted]) => quoted?.replaceAll('""', '"') ?? whole,
  );
}
