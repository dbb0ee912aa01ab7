import type { ParameterExpansionPart, WordPart as ParsedPart, Word as ParsedWord, SyntaxNode } from 'unbash';
import type { SimpleCommand, Word, WordPart } from './command.js';
import { textPart, wordOf } from './word.js';

/** What decoding needs from the walk over the line. */
export interface WordScope {
  /** Lists the commands inside a node, and returns them. */
  commandsUnder(node: SyntaxNode): SimpleCommand[];
  /** The same for a node that the shell evaluates as arithmetic. */
  evaluate(node: SyntaxNode): void;
  doubt(phrase: string): void;
}

const PARAMETER = /^(\w+|[@*#?$!-])$/;

/** Text that bash takes literally, and another shell does not. */
const FOREIGN_LITERALS: [RegExp, string][] = [
  [/\$[~=^+]/, 'holds a zsh expansion'],
  [/\\([xXuU][\da-fA-F]{2}|[0-7]{2})/, 'holds an escape that fish reads differently'],
];

export function decodeWord(word: ParsedWord, scope: WordScope): Word {
  if (/^=[\w./]/.test(word.text)) scope.doubt("holds zsh's =command expansion");
  const { text, value, pos, end } = word;
  const parsed = word.parts ?? [{ type: 'Literal' as const, text, value, pos, end }];
  const parts = parsed.flatMap((part) => decodePart(part, false, scope));
  const tilde = /^~([\w.+-]*)(?=\/|$)/.exec(word.text);
  if (!tilde || parts[0]?.kind !== 'text') return wordOf(parts);
  const rest = textPart(parts[0].text.slice(tilde[0].length));
  return wordOf([{ kind: 'tilde', text: tilde[0], user: tilde[1] as string }, rest, ...parts.slice(1)]);
}

export function decodePart(part: ParsedPart, quoted: boolean, scope: WordScope): WordPart[] {
  const { text } = part;
  switch (part.type) {
    case 'Literal':
      for (const [pattern, phrase] of quoted ? [] : FOREIGN_LITERALS) if (pattern.test(text)) scope.doubt(phrase);
      return [textPart(part.value)];
    case 'SingleQuoted':
      if (/(?<!\\)(\\\\)*\\$/.test(part.value)) scope.doubt('holds quoting that fish reads differently');
      return [textPart(part.value)];
    case 'AnsiCQuoted':
      if (text.includes("\\'")) scope.doubt('holds quoting that sh reads differently');
      return [textPart(part.value)];
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.flatMap((child) => decodePart(child, true, scope));
    case 'Glob':
      scope.commandsUnder(part);
      return [{ kind: /[$`'"]/.test(text) ? 'unknown' : 'glob', text }];
    case 'SimpleExpansion':
      return [{ kind: 'variable', text, name: text.slice(1), quoted }];
    case 'ParameterExpansion':
      return [decodeParameter(part, quoted, scope)];
    case 'ArithmeticExpansion':
      scope.evaluate(part);
      return [{ kind: 'number', text }];
    case 'CommandExpansion':
    case 'ProcessSubstitution':
      if (!part.script) scope.doubt('holds a substitution that cannot be read');
      return [
        { kind: part.type === 'CommandExpansion' ? 'output' : 'pipe', text, commands: scope.commandsUnder(part) },
      ];
    case 'ExtendedGlob':
      scope.doubt('holds a glob qualifier, which can run code in zsh');
      scope.commandsUnder(part);
      return [{ kind: 'unknown', text }];
    case 'BraceExpansion':
      scope.commandsUnder(part);
      return [{ kind: /^\{[-\d.]+\}$/.test(text) ? 'number' : 'unknown', text }];
  }
}

function decodeParameter(part: ParameterExpansionPart, quoted: boolean, scope: WordScope): WordPart {
  const { text, parameter: name, operation, index, prefix } = part;
  const evaluates = operation?.type === 'Unknown' || operation?.type === 'Transform' || prefix === '!';
  if (evaluates || !PARAMETER.test(name)) scope.doubt('holds an expansion that can run code');
  if (operation?.operator === '=' || operation?.operator === ':=') scope.doubt(`may set ${name}`);
  if (index) scope.evaluate(index);
  if (operation?.type === 'Slice') scope.evaluate(operation);
  else if (operation) scope.commandsUnder(operation);
  if (prefix === '#') return { kind: 'number', text };
  return operation || index || prefix ? { kind: 'unknown', text, name } : { kind: 'variable', text, name, quoted };
}
