import { type Word as ParsedWord, parse } from 'unbash';

const MAX_WORDS = 256;
const RANGE = /^(-?\d+|[a-z])\.\.(-?\d+|[a-z])(?:\.\.-?(\d+))?$/i;

/** The words that `a.{c,h}` or `{1..3}` stand for. A word that would make too many stays as it is. */
export function expandBraces(word: ParsedWord): ParsedWord[] {
  const done: ParsedWord[] = [];
  const pending = [word];
  for (let steps = 0, next = pending.pop(); next; next = pending.pop()) {
    if (++steps > 2 * MAX_WORDS) return [word];
    const parts = next.parts ?? [];
    const at = parts.findIndex((part) => part.type === 'BraceExpansion');
    if (at < 0) {
      done.push(next);
      continue;
    }
    const texts = parts.map((part) => part.text);
    const choices = choicesIn((texts[at] as string).slice(1, -1));
    // Substitutions would be listed once for each word, and at the wrong place in the line.
    if (!choices || choices.length * next.text.length > 64 * MAX_WORDS || /[`(]/.test(next.text)) return [word];
    pending.push(...choices.reverse().flatMap((choice) => reparse(texts.with(at, choice).join(''))));
  }
  return done;
}

function reparse(text: string): ParsedWord[] {
  const command = parse(`: ${text.replace(/^#/, '\\#')}`).commands[0]?.command;
  return command?.type === 'Command' ? command.args.filter((arg) => arg.type === 'Word') : [];
}

function choicesIn(inner: string): string[] | undefined {
  const range = RANGE.exec(inner);
  if (range) return sequence(range[1] as string, range[2] as string, Number(range[3]) || 1);
  const choices = [''];
  let depth = 0;
  for (const [token] of inner.matchAll(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|./gs)) {
    if (token === '{') depth++;
    if (token === '}') depth--;
    if (token === ',' && depth === 0) choices.push('');
    else choices[choices.length - 1] += token;
  }
  return choices.length > 1 && choices.length <= MAX_WORDS ? choices : undefined;
}

function sequence(first: string, last: string, step: number): string[] | undefined {
  const numeric = /\d/.test(first);
  if (numeric !== /\d/.test(last)) return undefined;
  const [from, to] = numeric ? [Number(first), Number(last)] : [first.charCodeAt(0), last.charCodeAt(0)];
  const length = Math.floor(Math.abs(to - from) / step) + 1;
  if (!(length <= MAX_WORDS)) return undefined;
  const width = [first, last].some((end) => /^0\d/.test(end)) ? Math.max(first.length, last.length) : 0;
  return Array.from({ length }, (_, index) => from + index * step * Math.sign(to - from)).map((value) =>
    numeric ? String(value).padStart(width, '0') : `\\${String.fromCharCode(value)}`.replace(/\\(?=\w)/, ''),
  );
}
