import { textInBase64 } from './base64.js';
import { findInCommands } from './commands.js';
import { findingAt, type SecretMatch } from './finding.js';
import { findByPatterns } from './patterns.js';
import { findKeyBodies, findPrivateKeys } from './private-keys.js';
import { findSettings } from './settings/find.js';
import { findInDocuments } from './structure/documents.js';
import { findInTables } from './structure/tables.js';
import { findWrapped } from './wrapped.js';

/** How many layers of escapes or base64 are taken off. */
const MOST_LAYERS = 3;
const HAS_ESCAPES = /\\["n]|&quot;/;
const ESCAPE = /\\(["\\/nrt]|u00[2-7][\da-fA-F])|&(quot|#34);/g;
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
const BASE64 = /(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{24,}={0,2}/g;

/** The secrets that the text itself gives away, in no order. They may overlap. */
export function findSecrets(text: string, layers = MOST_LAYERS): SecretMatch[] {
  const inLines = findInLines(text);
  const outer = inLines.concat(
    findWrapped(text, inLines, findInLines),
    findPrivateKeys(text),
    findKeyBodies(text),
    findInDocuments(text),
    findInTables(text),
  );
  if (layers === 0) return outer;
  const encoded = findEncoded(text, layers - 1);
  if (!HAS_ESCAPES.test(text)) return outer.concat(encoded);
  return outer.flatMap((found) => withoutEscapedEnds(text, found)).concat(encoded, findEscaped(text, layers - 1));
}

function findInLines(text: string): SecretMatch[] {
  return findByPatterns(text).concat(findSettings(text), findInCommands(text));
}

/** A string in JSON may hold a whole document. */
function findEscaped(text: string, layers: number): SecretMatch[] {
  const origins = new Uint32Array(text.length + 1);
  let [length, position] = [0, 0];
  const noteUpTo = (last: number): void => {
    while (position <= last) origins[length++] = position++;
  };
  const plain = text.replace(ESCAPE, (whole, code: string | undefined, _, index: number) => {
    noteUpTo(index);
    position = index + whole.length;
    if (code === undefined) return '"';
    return code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? code);
  });
  noteUpTo(text.length);
  return findSecrets(plain, layers).map(({ start, end }) => findingAt(text, origins[start] ?? 0, origins[end] ?? 0));
}

/** An escaped line end or quote that bounds a value is no part of it. */
function withoutEscapedEnds(text: string, found: SecretMatch): SecretMatch[] {
  const head = /^(?:\\+[nr] *){0,4}/.exec(found.value)?.[0].length ?? 0;
  const ending = text[found.end] === '"' ? /(?:\\+[nr] *){0,4}\\*$/ : /(?:\\+[nr] *){0,4}$/;
  const tail = ending.exec(found.value.slice(-64))?.[0].length ?? 0;
  if (head + tail === 0 || found.value.includes('PRIVATE KEY')) return [found];
  return head + tail < found.value.length ? [findingAt(text, found.start + head, found.end - tail)] : [];
}

function findEncoded(text: string, layers: number): SecretMatch[] {
  return [...text.matchAll(BASE64)].flatMap(({ 0: run, index }) => {
    const decoded = textInBase64(run);
    return decoded && findSecrets(decoded, layers).length > 0 ? findingAt(text, index, index + run.length) : [];
  });
}
