import { startOf } from '../../../facts/glance.js';
import type { Workspace } from '../../../facts/workspace.js';
import { withoutSecrets } from '../../../privacy/secrets/cutting.js';
import type { Table } from './table.js';

const MAX_FIELDS = 14;
const MAX_FIELD = 30;
const MAX_LINE = 2000;

const numbered = (fields: string[]): string => fields.map((field, index) => `$${index + 1}=${field}`).join(' ');

/** For a file of lines with fields. A model miscounts them, so they come numbered. */
export async function describeFields(
  path: string,
  table: Table | undefined,
  request: string,
  workspace: Workspace,
): Promise<string | undefined> {
  const name = workspace.nameOf(path);
  if (table?.separator) {
    const fields = table.columns.map(
      ({ title, values }) => `${title} (${withoutSecrets(values[0] ?? '').slice(0, MAX_FIELD)})`,
    );
    return `${name} has a header line, and these fields parted by ${JSON.stringify(table.separator)}: ${numbered(fields)}`;
  }
  const lines = path.endsWith('.log') ? (await startOf(path, workspace))?.split('\n') : undefined;
  if (!lines?.[0] || lines[0].startsWith('{')) return undefined;
  const fields = withoutSecrets(likestLine(lines, request).slice(0, MAX_LINE)).trim().split(/\s+/);
  return `A line of ${name} has these fields: ${numbered(fields.slice(0, MAX_FIELDS).map((field) => field.slice(0, MAX_FIELD)))}`;
}

/** The first with most of the request's words, so that the model sees where they stand and how they are spelt. */
function likestLine(lines: readonly string[], request: string): string {
  const wordsOf = (text: string): string[] =>
    (text.toLowerCase().match(/\w{3,}/g) ?? []).map((word) => word.replace(/s$/, ''));
  const wanted = new Set(wordsOf(request));
  const counts = lines.map((line) => new Set(wordsOf(line).filter((word) => wanted.has(word))).size);
  return lines[counts.indexOf(Math.max(...counts))] ?? '';
}
