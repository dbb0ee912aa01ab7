import { CUE, type Secrecy, secrecyOf } from '../names.js';

/** What may stand between a name and its value. The first that matches counts. */
const SEPARATORS = {
  // ${NAME:-x}
  fallback: /(?<=\$\{[\w.-]{1,120})(?::?[-=]|:(?![?+ ]|\d+[:}]))/y,
  // NAME=x
  tight: /=(?![=>~])/y,
  // name = x, ["name"] => x, name: string = "x"
  spaced: /(?:["']\]?)?(?:: ?[A-Za-z]{1,12}(?= = ["']))?[ \t]{0,64}(?:[:?]?=(?![=>~])|=>)[ \t]{0,64}/y,
  // name: x, "name":x, name: &anchor x
  colon: /(?:["']\]?)?[ \t]{0,64}:(?:[ \t]{1,64}(?:(?:&[a-z_-]{1,32}|!!str|!unsafe) )?|(?<=["'] ?:)|(?=["']))/y,
  // name | x
  cell: /[ \t]{1,64}[|│][ \t]{1,64}/y,
  // name:x
  glued: /:(?![:/])/y,
  // define("NAME", "x"), setName("x")
  argument: /(?:["']? ?, ?|\()(?=["'])/y,
  // env.NAME || "x"
  otherwise: /(?:(?:["'][)\]])? (?:\|\||\?\?) |["'][)\]] or )(?=["'])/y,
  // name == "x"
  compared: / ?[=!]==? ?(?=["'])/y,
  // name is x, name for al: x
  prose: / (?:(?:[a-z]{1,12} ){0,2}for \S{1,64}(?::| is)|(?:is|to|was):?) /y,
  // name x
  blank: /[ \t]{1,64}/y,
};

export type Syntax = keyof typeof SEPARATORS;

/** A whole name that holds a cue. */
const NAME = new RegExp(String.raw`(?<![\w.-])(?=[\w.-]{0,120}?(?:${CUE}))[\w.-]+`, 'gi');
/** What may come before a line's first word: grep's or cat's number, indentation, and a comment's or a diff's sign. */
const LINE_START = /^(?:[^\s:]*[:-]\d+[:-]|[\w./-]+:(?! )| *\d+\t)?[ \t#;>+-]*(?:export )?$/;
const LONGEST_LEAD = 200;

/** A telling name that a value follows. */
export interface Setting {
  name: string;
  secrecy: Secrecy;
  syntax: Syntax;
  /** The text before the name, on its line. */
  lead: string;
  opensLine: boolean;
  start: number;
  valueStart: number;
}

export function nextSetting(text: string, from: number): Setting | undefined {
  NAME.lastIndex = from;
  for (let match = NAME.exec(text); match; match = NAME.exec(text)) {
    const { 0: word, index: start } = match;
    // In `${NAME-x}` the dash is no part of the name.
    const name = (text.startsWith('${', start - 2) && /^[A-Z\d_]+(?=-)/.exec(word)?.[0]) || word;
    const secrecy = secrecyOf(name);
    if (!secrecy) continue;
    for (const [syntax, separator] of Object.entries(SEPARATORS) as [Syntax, RegExp][]) {
      if (!matchAt(separator, text, start + name.length)) continue;
      const before = text.slice(Math.max(0, start - LONGEST_LEAD), start);
      const lead = before.slice(before.lastIndexOf('\n') + 1);
      return { name, secrecy, syntax, lead, opensLine: LINE_START.test(lead), start, valueStart: separator.lastIndex };
    }
  }
  return undefined;
}

export function matchAt(sticky: RegExp, text: string, position: number): RegExpExecArray | null {
  sticky.lastIndex = position;
  return sticky.exec(text);
}
