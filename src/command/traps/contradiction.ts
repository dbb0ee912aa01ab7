import { resolve } from 'node:path';
import { statsAt } from '../../system/names.js';

/** A version, an address, or a file's name with a number in it. */
const LITERAL = /^(?=.*\d)(?:\d+(?:\.\d+){2,}|[\w.-]+\.[a-z]\w*)$/i;
const WORKS_IT_OUT =
  /\b(?:next|previous|after|before|like|through|each|every|similar|increment|bump(?!.* to ))\b|\.\./i;
const SOME_CHANGES =
  /\b(?:commit|stage|check)\b.*\b(?:only|just|not|except|without|excluding|skip|leave out) (?:(?:the|my) (?!message|msg|hooks?|tracked|modified)|\S+\.\w)/i;
const TAKES_ALL = /\bgit (?:commit (?:-\w+ )*(?:-[a-z]*a[a-z]*|--all)\b|add (?:-[Au]|--all|\.) *(?:$|[;&]))/m;

const literalsIn = (text: string): string[] =>
  (text.match(/[\w.-]*\w/g) ?? []).map((word) => word.replace(/^v(?=\d)/, '')).filter((word) => LITERAL.test(word));
const shapeOf = (literal: string): string => literal.replace(/\d+/g, '0');

/** Where a command has another figure than the request, in a version or a name. */
export function misquotation(command: string, request: string, cwd: string): string | undefined {
  if (WORKS_IT_OUT.test(request)) return undefined;
  const strangers = literalsIn(command).filter((word) => !request.includes(word) && !statsAt(resolve(cwd, word)));
  for (const said of literalsIn(request).filter((word) => !command.includes(word))) {
    const written = strangers.find((word) => shapeOf(word) === shapeOf(said));
    if (written) return `The request says ${said}, and the command has ${written}.`;
  }
  return undefined;
}

export function overreach(command: string, request: string): string | undefined {
  const takesAll = TAKES_ALL.test(command) && !/\bgit (?:reset|restore|stash|rm)\b|:!|:\(exclude/.test(command);
  return takesAll && SOME_CHANGES.test(request)
    ? 'It takes every change, and only some were asked for. Name the files.'
    : undefined;
}
