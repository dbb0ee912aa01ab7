import { branch, type Field } from './field.js';

const TAG = /<(\/?)(?:\w+:)?([A-Za-z_][\w.-]*)(?![\w.-])([^<>]*)>(?:\s*<!\[CDATA\[([^\]\n]{1,4096})\]\]>)?/dg;
const ATTRIBUTE = /(?<![\w.-])([\w.-]+) ?= ?(?:"([^"]*)"|'([^']*)')/dg;

/** Elements with their attributes and their text. */
export function readXml(text: string): Field[] {
  const fields: Field[] = [];
  const open: Field[] = [];
  for (const tag of text.matchAll(TAG)) {
    const [whole, slash, name = '', attributes = ''] = tag;
    if (slash) {
      // HTML leaves some elements open.
      const depth = open
        .slice(-8)
        .reverse()
        .findIndex((element) => element.name === name);
      open.length -= depth + 1;
      continue;
    }
    const element = branch(name, open.at(-1));
    fields.push(element);
    const offset = tag.indices?.[3]?.[0] ?? 0;
    for (const { 1: attribute = '', indices } of attributes.matchAll(ATTRIBUTE)) {
      const [start, end] = indices?.[2] ?? indices?.[3] ?? [0, 0];
      fields.push({ name: attribute, start: offset + start, end: offset + end, isQuoted: true, parent: element });
    }
    if (attributes.endsWith('/')) continue;
    open.push(element);
    const [start, end] = tag.indices?.[4] ?? textAfter(text, tag.index + whole.length);
    Object.assign(element, { start, end, isQuoted: true });
  }
  return fields;
}

function textAfter(text: string, start: number): [number, number] {
  const next = text.indexOf('<', start);
  const content = text.startsWith('</', next) ? text.slice(start, next) : '';
  const first = start + content.length - content.trimStart().length;
  return [first, first + content.trim().length];
}
