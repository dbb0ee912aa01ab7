import { looksRandom } from '../values.js';
import { branch, type Field } from './field.js';

/** A quote that a bracket follows wraps a document, as in `curl -d '{"a": 1}'`, and is no string. */
const TOKEN =
  /(?<![\w\\}\]])(?:"(?![{[]+["'])([^"\\\n]*(?:\\.[^"\\\n]*)*)"|'(?![{[]+")([^'\n]*)')|[-=]>|[{}[\]:=,\n]|[^\s{}[\]:=,"']+/g;

/** JSON, HCL, YAML's flow style, and the way that programs print maps and lists. */
export function readBrackets(text: string): Field[] {
  const fields: Field[] = [];
  const open: Field[] = [];
  /** The name that awaits a value, and the last word while it may still turn out to be a name. */
  let name = '';
  let word: Field | undefined;
  let changedName = '';
  /** The type in HCL's `resource "type" "name" {`. */
  let resource: Field | undefined;

  const settle = (): void => {
    if (word?.parent) fields.push(word);
    if (word) [changedName, name] = [word.name, ''];
    word = undefined;
  };

  for (const { 0: token, 1: double, 2: single, index } of text.matchAll(TOKEN)) {
    const spelled = word && text.slice(word.start, word.end);
    if (token === '{' || token === '[') {
      // HCL names a block by the word before its brace. After any other word, a bracket is an index or code.
      const field = branch(word ? (token === '{' && word.isQuoted && spelled) || '[]' : name, open.at(-1));
      [name, word] = ['', undefined];
      fields.push(field);
      open.push(field);
      if (resource) fields.push({ ...resource, name: 'resource', parent: field });
      resource = undefined;
    } else if (token === '}' || token === ']' || token === ',' || token === '\n') {
      // This is YAML's block style, which an unclosed bracket happens to precede.
      if (token === '\n' && word && !word.isQuoted && /\w: $/.test(text.slice(Math.max(0, word.start - 3), word.start)))
        word = undefined;
      settle();
      name = '';
      if (token === '}' || token === ']') open.pop();
    } else if (token === '->') {
      settle();
      name = changedName;
    } else if (token === ':' || token === '=' || token === '=>') {
      if (word && !word.name) [name, word] = [spelled ?? '', undefined];
    } else if (word?.name && !word.isQuoted && word.end >= index - 1) word.end = index + token.length;
    else {
      if (word?.name) settle();
      const margin = (double ?? single) === undefined ? 0 : 1;
      word = {
        name,
        start: index + margin,
        end: index + token.length - margin,
        isQuoted: margin > 0,
        parent: open.at(-1),
      };
      if (spelled === 'resource' && word.isQuoted) resource = word;
    }
  }
  settle();
  // A plain word in a list is a name in a program.
  return fields.filter(
    ({ name, start, end, isQuoted }) => name || isQuoted || start === end || looksRandom(text.slice(start, end)),
  );
}
