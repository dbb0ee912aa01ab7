import type { Excerpt } from '../../../facts/excerpt.js';
import { languageOf } from '../../../facts/sources.js';
import { parseJson } from '../../../stream/json-value.js';
import type { Change } from './new-lines.js';

/** The groups are the line, and what shows that it is the one after the fault: gcc names the token that it did not expect. */
const SEMICOLON =
  /^[^\s:]+:(\d+):(?:\d+:)? error: (?:';' expected|expected (?:['‘].['’](?:,| or|, or) )*['‘];['’]( before)?)/;
const COLON = /line (\d+)\n.*\n.*\nSyntaxError: expected ':'/;
const ENDS_IN_CODE = /[\w)\]"']$/;

/** The fix for a statement that lacks its last mark. A small model looks for it on the line that the error names. */
export function missingMark(output: string, { path, lines }: Excerpt): Change | undefined {
  if (path.endsWith('.json')) return withCommasMended({ path, lines });
  const isPython = languageOf(path) === 'Python';
  const firstError = output.split('\n').find((row) => row.includes(' error: ')) ?? '';
  const [, number, mayBeLate] = (isPython ? COLON.exec(output) : SEMICOLON.exec(firstError)) ?? [];
  const named = Number(number) - 1;
  const above = lines.findLastIndex((line, index) => index < named && line.trim() !== '');
  const index = [...(mayBeLate ? [above] : []), named].find((at) => {
    const line = lines[at]?.trim() ?? '';
    return ENDS_IN_CODE.test(line) && !/#|\/\//.test(line) && (isPython || !/^(?:if|else|for|while)\b/.test(line));
  });
  if (index === undefined) return undefined;
  return { path, before: lines, after: lines.with(index, `${lines[index]?.trimEnd()}${isPython ? ':' : ';'}`) };
}

/** A line takes a comma if it ends a value and another one follows. That counts only if the text then parses. */
function withCommasMended({ path, lines }: Pick<Excerpt, 'path' | 'lines'>): Change | undefined {
  const after = lines.map((line, index) => {
    const bare = line.replace(/,? *$/, '');
    if (!/[\w"\]}]$/.test(bare)) return line;
    let next = index + 1;
    while (lines[next]?.trim() === '') next++;
    const isLast = /^\s*(?:[\]}]|$)/.test(lines[next] ?? '');
    return isLast === line.trimEnd().endsWith(',') ? bare + (isLast ? '' : ',') : line;
  });
  return parseJson(after.join('\n')) === undefined ? undefined : { path, before: lines, after };
}
