import { Lexer, type MarkedToken, type Token } from 'marked';

/** Some twenty minutes of speech. */
const MAX_CHARACTERS = 20_000;
const TAG = /<\/\w+>|<!--.*?-->|<(?:br|hr|p|b|i|u|em|strong|code|kbd|pre|div|span|img|a|details|summary)\b[^<>]*>/gis;
const ADDRESS = /\bhttps?:\/\/([^\s/?#]+)(?:\S*[^\s.,;:!?)])?/g;
/** `say` and espeak read what is between double brackets as commands, and espeak also what follows a control. */
const COMMANDS_A_VOICE = /[[\]<>]|(?!\n)[\p{Cc}\p{Cf}]|\p{Extended_Pictographic}\ufe0f?/gu;

/** What is worth hearing of a reply: a sentence a line, with no code block or markup, and only the host of an address. */
export function spokenText(markdown: string): string {
  // The lexer recurses for each level of quoting.
  const source = markdown.slice(0, MAX_CHARACTERS).replace(/^(?: *>)+/gm, '');
  return wordsOf(new Lexer({ gfm: true }).lex(source))
    .replace(ADDRESS, '$1')
    .replace(COMMANDS_A_VOICE, ' ')
    .split('\n')
    .map((line) => line.replace(/\s+/g, ' ').trim())
    .filter((line) => /[\p{L}\p{N}]/u.test(line))
    .map((line) => (/[.!?:;,。！？]$/.test(line) ? line : `${line}.`))
    .join('\n');
}

function wordsOf(tokens: Token[] = []): string {
  return (tokens as MarkedToken[]).map(wordsIn).join('');
}

function wordsIn(token: MarkedToken): string {
  switch (token.type) {
    case 'code':
    case 'def':
    case 'hr':
    case 'space':
    case 'br':
      return '\n';
    case 'html':
      return token.text.replace(TAG, ' ');
    case 'list':
      return token.items.map(({ tokens }) => `\n${wordsOf(tokens)}\n`).join('');
    case 'table':
      return [token.header, ...token.rows]
        .map((row) => `${row.map(({ tokens }) => wordsOf(tokens)).join(', ')}\n`)
        .join('');
    case 'heading':
    case 'paragraph':
      return `${wordsOf(token.tokens)}\n`;
    default:
      return 'tokens' in token && token.tokens ? wordsOf(token.tokens) : token.text.replaceAll('\n', ' ');
  }
}
