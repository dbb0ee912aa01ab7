import type { Key } from '../screen/keyboard.js';
import { graphemeAt } from '../text/graphemes.js';

/** A text being edited. The request editor will not do for a command: it turns tabs into spaces and trims the ends. */
export interface TextField {
  text: string;
  cursor: number;
}

type Motion = (field: TextField) => number;

const left: Motion = ({ text, cursor }) => graphemeAt(text, cursor - 1)?.index ?? 0;
const right: Motion = ({ text, cursor }) => cursor + (graphemeAt(text, cursor)?.segment.length ?? 0);
const lineStart: Motion = ({ text, cursor }) => text.slice(0, cursor).lastIndexOf('\n') + 1;
const lineEnd: Motion = ({ text, cursor }) => `${text}\n`.indexOf('\n', cursor);
const wordRight: Motion = ({ text, cursor }) => cursor + (/^\s*\S*/.exec(text.slice(cursor))?.[0].length ?? 0);
const wordLeft: Motion = ({ text, cursor }) => {
  let index = text.slice(0, cursor).trimEnd().length;
  while (/\S/.test(text.charAt(index - 1))) index--;
  return index;
};
const lineUp: Motion = (field) => sameColumnAt(field, lineStart(field) - 1);
const lineDown: Motion = (field) => sameColumnAt(field, lineEnd(field) + 1);

const MOVES = new Map<string, Motion>([
  ['left', left],
  ['ctrl+b', left],
  ['right', right],
  ['ctrl+f', right],
  ['up', lineUp],
  ['down', lineDown],
  ['home', lineStart],
  ['ctrl+a', lineStart],
  ['end', lineEnd],
  ['ctrl+e', lineEnd],
  ['alt+left', wordLeft],
  ['ctrl+left', wordLeft],
  ['alt+right', wordRight],
  ['ctrl+right', wordRight],
]);

const DELETES = new Map<string, Motion>([
  ['backspace', left],
  ['delete', right],
  ['ctrl+d', right],
  ['ctrl+w', wordLeft],
  ['alt+backspace', wordLeft],
  ['alt+d', wordRight],
  ['ctrl+u', lineStart],
  ['ctrl+k', lineEnd],
]);

const INSERTS = new Map([
  ['tab', '\t'],
  ['alt+enter', '\n'],
  ['ctrl+j', '\n'],
]);

export function editField(field: TextField, key: Key): TextField {
  const { text, cursor } = field;
  const move = MOVES.get(key.name);
  if (move) return { text, cursor: move(field) };
  const other = DELETES.get(key.name)?.(field) ?? cursor;
  const [from, to] = [Math.min(cursor, other), Math.max(cursor, other)];
  const added = INSERTS.get(key.name) ?? key.text;
  return { text: text.slice(0, from) + added + text.slice(to), cursor: from + added.length };
}

/** The cursor's column, on the line that holds `index`. */
function sameColumnAt(field: TextField, index: number): number {
  const { text, cursor } = field;
  if (index < 0 || index > text.length) return cursor;
  const there = { text, cursor: index };
  const wanted = Math.min(lineStart(there) + cursor - lineStart(field), lineEnd(there));
  return graphemeAt(text, wanted)?.index ?? wanted;
}
