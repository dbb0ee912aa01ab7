import { findingAt, type SecretMatch } from '../finding.js';
import { type Secrecy, secrecyOf } from '../names.js';
import { fitsSecrecy, isRemark, isWordy } from '../values.js';

const DELIMITERS = ['|', '\t', ',', ';'];
const HEADING = /^(?:[A-Za-z][\w-]*(?: [\w-]+){0,2})?$/;
const RULE = /^[\s|+:=-]*$/;

interface Table {
  delimiter: string;
  secrecies: (Secrecy | undefined)[];
}

/** The cells under a telling heading, in CSV and in the tables that database clients print. */
export function findInTables(text: string): SecretMatch[] {
  const findings: SecretMatch[] = [];
  let table: Table | undefined;
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    if (table && RULE.test(line)) continue;
    const cells = table ? cellsOf(line, table.delimiter) : [];
    if (cells.length !== table?.secrecies.length) table = tableUnder(line);
    else {
      for (const [column, { start, end, value }] of cells.entries()) {
        const secrecy = table.secrecies[column];
        const isSecret =
          secrecy &&
          value &&
          fitsSecrecy(value, secrecy) &&
          !isRemark(value) &&
          (secrecy === 'password' || !isWordy(value));
        if (isSecret) findings.push(findingAt(text, index + start, index + end));
      }
    }
  }
  return findings;
}

function tableUnder(line: string): Table | undefined {
  const delimiter =
    line.length < 1000 && /pass|pw|secret|token|key/i.test(line) && DELIMITERS.find((one) => line.includes(one));
  // A program's list of names has spaces after its commas, or ends in one.
  if (!delimiter || /[,;](?: |$)|^\t|\t\t/.test(line)) return undefined;
  const headings = cellsOf(line, delimiter).map(({ value }) => value);
  if (!headings.every((heading) => HEADING.test(heading)) || headings.filter(Boolean).length < 2) return undefined;
  const secrecies = headings.map(secrecyOf);
  return secrecies.some(Boolean) ? { delimiter, secrecies } : undefined;
}

function cellsOf(line: string, delimiter: string): SecretMatch[] {
  const cell = new RegExp(`(?<=^|[${delimiter}])(?:"((?:[^"]|""){0,4096})"|([^${delimiter}]*))`, 'dg');
  return [...line.matchAll(cell)].map(({ indices }) => {
    const [start, end] = indices?.[1] ?? indices?.[2] ?? [0, 0];
    const padded = line.slice(start, end);
    const first = start + padded.length - padded.trimStart().length;
    return findingAt(line, first, first + padded.trim().length);
  });
}
