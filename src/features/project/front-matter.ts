export interface Document {
  /** The top-level values, each on one line, by their key in lower case. */
  fields: Map<string, string>;
  body: string;
  /** From 1. */
  bodyLine: number;
}

const KEY = /^\s*["']?([\w-]+)["']?\s*:(.*)$/;

/**
 * Reads only the scalars of a YAML header, and leniently: many skills have a bare colon in their description, which a
 * YAML parser refuses.
 */
export function splitFrontMatter(text: string): Document {
  const lines = text.split('\n');
  const isRule = (line = ''): boolean => line.trim() === '---';
  const start = lines.findIndex((line) => line.trim());
  const end = isRule(lines[start]) ? lines.findIndex((line, index) => index > start && isRule(line)) : -1;
  const first = lines.findIndex((line, index) => index > end && line.trim());
  const body = first < 0 ? '' : lines.slice(first).join('\n').trimEnd();
  return { fields: fieldsIn(end < 0 ? [] : lines.slice(start + 1, end)), body, bodyLine: first + 1 };
}

function fieldsIn(lines: readonly string[]): Map<string, string> {
  const values = new Map<string, string[]>();
  let open: { parts: string[]; indent: number } | undefined;
  for (const line of lines) {
    const indent = line.length - line.trimStart().length;
    const [, key, value = ''] = KEY.exec(line) ?? [];
    if (open && indent > open.indent) open.parts.push(line.trim());
    else if (key) {
      open = { parts: [value.trim()], indent };
      values.set(key.toLowerCase(), open.parts);
    }
  }
  return new Map([...values].map(([key, parts]) => [key, scalarOf(parts)]));
}

function scalarOf([first = '', ...rest]: readonly string[]): string {
  if (/^[|>][-+\d]*(?:\s+#.*)?$/.test(first)) return rest.join(' ').trim();
  const text = [first, ...rest].join(' ').trim();
  const [, double, single] = /^(?:"((?:[^"\\]|\\.)*)"|'((?:[^']|'')*)')(?:\s+#.*)?$/.exec(text) ?? [];
  if (double !== undefined) return double.replace(/\\[nt]/g, ' ').replace(/\\(["\\])/g, '$1');
  return single?.replaceAll("''", "'") ?? text.replace(/\s#\s.*$/, '').trim();
}
