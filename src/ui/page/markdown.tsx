import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import type { ComponentChildren, JSX } from 'preact';
import { printable } from '../../privacy/control-characters.js';
import { withLiteralMarks } from '../literal-marks.js';
import { CopyButton } from './parts.js';

/** Past these it is shown as it came. The reader recurses, and takes quadratic time on a long paragraph of marks. */
const LONGEST = 100_000;
const OVERGROWN = /^(?:[ \t]*(?:>|[-*+][ \t]|\d+[.)][ \t])){20}|^[ \t]{100}/m;
const MOST_MARKS = 1000;

function isReadable(text: string): boolean {
  if (text.length > LONGEST || OVERGROWN.test(text)) return false;
  const prose = text.replace(/^```.*?^```/gms, '');
  const marks = prose.split('\n\n').map((block) => block.match(/[*_~[<]/g)?.length ?? 0);
  return Math.hypot(...marks) <= MOST_MARKS;
}

/** Tokens become elements directly, so no HTML is ever parsed. An image is only named: loading it could leak data. */
export function Markdown({ text }: { text: string }): JSX.Element {
  const shown = printable(text);
  return <div class="markdown">{isReadable(shown) ? draw(Lexer.lex(shown)) : <p>{shown}</p>}</div>;
}

const draw = (tokens: Token[] = []): ComponentChildren => (tokens as MarkedToken[]).map(elementOf);

const drawProse = (text: string): ComponentChildren => draw(Lexer.lexInline(withLiteralMarks(text)));

function elementOf(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case 'space':
      return null;
    case 'paragraph':
      return <p>{drawProse(token.text)}</p>;
    case 'heading':
      return token.depth < 3 ? <h3>{draw(token.tokens)}</h3> : <h4>{draw(token.tokens)}</h4>;
    case 'code':
      return (
        <div class="code-block">
          <pre>{token.text}</pre>
          <CopyButton text={token.text} />
        </div>
      );
    case 'blockquote':
      return <blockquote>{draw(token.tokens)}</blockquote>;
    case 'list':
      return token.ordered ? <ol start={Number(token.start)}>{draw(token.items)}</ol> : <ul>{draw(token.items)}</ul>;
    case 'list_item':
      return (
        <li>
          {token.task && (token.checked ? '☑ ' : '☐ ')}
          {draw(token.tokens)}
        </li>
      );
    case 'table':
      return <Table table={token} />;
    case 'hr':
      return <hr />;
    case 'br':
      return <br />;
    case 'strong':
      return <strong>{draw(token.tokens)}</strong>;
    case 'em':
      return <em>{draw(token.tokens)}</em>;
    case 'del':
      // One tilde is a home folder.
      return token.raw.startsWith('~~') ? <del>{draw(token.tokens)}</del> : token.raw;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'link':
      return linkOf(token);
    case 'text':
      return token.tokens ? drawProse(token.text) : token.raw;
    case 'escape':
      return token.text;
    case 'html':
      return token.block ? <p>{token.raw.trimEnd()}</p> : token.raw;
    default:
      return token.raw;
  }
}

/** The address itself is the link, so that no label can hide where it leads. */
function linkOf({ href, text, tokens, raw }: Tokens.Link): ComponentChildren {
  if (!/^https?:\/\//i.test(href)) return raw;
  const link = (
    <a href={href} target="_blank" rel="noopener noreferrer">
      {href}
    </a>
  );
  return text === href ? link : [draw(tokens), ' (', link, ')'];
}

function Table({ table: { header, rows } }: { table: Tokens.Table }): JSX.Element {
  const cells = (row: Tokens.TableCell[], Cell: 'th' | 'td'): JSX.Element => (
    <tr>
      {row.map(({ text, align }, index) => (
        <Cell key={index} class={align ?? undefined}>
          {drawProse(text)}
        </Cell>
      ))}
    </tr>
  );
  return (
    <div class="table">
      <table>
        <thead>{cells(header, 'th')}</thead>
        <tbody>{rows.map((row) => cells(row, 'td'))}</tbody>
      </table>
    </div>
  );
}
