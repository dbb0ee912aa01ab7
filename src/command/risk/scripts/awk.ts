import { isSecretName } from '../credentials.js';
import type { ScriptEffects } from './sed.js';

const TOKEN = /\\\n|[ \t]+|#[^\n]*|"(?:\\.|[^"\\\n])*"|\w+|\|\||&&|\|&|>>|>=|<=|\+\+|--|./sy;
const REGEX = /\/(?:\\.|[^/\\\n])*\//y;
const OPENS_EXPRESSION = /^(print|printf|return|in|else|do|case)$/;

function tokensOf(script: string): string[] | undefined {
  const tokens: string[] = [];
  const opened: string[] = [];
  let closed = '';
  for (let at = 0; at < script.length; ) {
    const last = tokens.at(-1) ?? '';
    const endsCondition = last === ')' && /^(if|while|for)$/.test(closed);
    const endsValue = /^([\w"\])]|\+\+|--|\/.)/.test(last) && !OPENS_EXPRESSION.test(last) && !endsCondition;
    const pattern = script[at] === '/' && !endsValue ? REGEX : TOKEN;
    pattern.lastIndex = at;
    const token = pattern.exec(script)?.[0];
    // Awks disagree on whether a slash in brackets ends the pattern.
    if (!token || token === '"' || (pattern === REGEX && /\[[^\]]{0,200}$/.test(token.replace(/\\./g, ''))))
      return undefined;
    at += token.length;
    if (token === '(') opened.push(last);
    if (token === ')') closed = opened.pop() ?? '';
    if (!/^([ \t#]|\\\n)/.test(token)) tokens.push(token);
  }
  return tokens;
}

export function inspectAwk(script: string): ScriptEffects {
  // Slashes in simple brackets are common, and harmless on either reading.
  const tokens = tokensOf(script.replaceAll('[^/]', '[^_]'));
  const effects: ScriptEffects = { reads: [], writes: [], runs: [], unproven: !tokens };
  if (!tokens) return effects;
  const literal = (index: number): string => (tokens[index]?.startsWith('"') ? tokens[index].slice(1, -1) : '');
  let depth = 0;
  let printDepth: number | undefined;
  for (const [index, token] of tokens.entries()) {
    const isContinued = token === '\n' && /^(,|&&|\|\||\?|:|\n)$/.test(tokens[index - 1] ?? '');
    if (token === '(' || token === '[') depth++;
    else if (token === ')' || token === ']') depth--;
    else if (token === 'print' || token === 'printf') printDepth = depth;
    else if (/^[;}\n]$/.test(token) && !isContinued) printDepth = undefined;
    else if (token === '>>' || (token === '>' && depth === printDepth)) effects.writes.push(literal(index + 1));
    else if (token === 'system') effects.runs.push(literal(index + 2));
    else if (token === '|' || token === '|&')
      effects.runs.push(literal(tokens[index + 1] === 'getline' ? index - 1 : index + 1));
    else if (token === 'ENVIRON') effects.unproven ||= !literal(index + 2) || isSecretName(literal(index + 2));
    else if (token === '@' || token === 'ARGV' || token === 'SYMTAB') effects.unproven = true;
    else if (token === 'getline') {
      const rest = tokens.slice(index, index + 12);
      const from = rest.findIndex((next) => /^[<;}\n]$/.test(next));
      if (rest[from] === '<') effects.reads.push(literal(index + from + 1));
      // The name may be pieced together, and gawk opens a connection for `/inet/...`.
      effects.unproven ||= rest[from] === '<' || from < 0;
    }
  }
  return effects;
}
