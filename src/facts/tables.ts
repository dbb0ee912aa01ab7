import { printCommand } from '../documents/print-command.js';
import { sampleOf, summaryOf } from '../documents/table/describe.js';
import type { Table } from '../documents/table/scan.js';
import { isTidy, tidied } from '../documents/table/tidy.js';
import { onOneLine } from '../files/listing.js';
import { plainTable } from '../files/read-any.js';
import { documentIn } from '../files/readers.js';
import { quotePosix } from '../terminal/subprocess/quoting.js';
import { codeBlock } from './excerpt.js';
import type { Workspace } from './workspace.js';

export interface FoundTable {
  table: Table;
  /** Empty where the file has only this one. */
  sheet: string;
  /** No ordinary command reads it. */
  isPacked: boolean;
  /** The words of a command that prints it as plain CSV. */
  printer: string[];
}

/** The request waits for this. */
const MAX_MS = 3000;
const MAX_SHEETS = 3;

/** Those of a CSV file, a packed one, or a workbook. None for a file that cannot be read, or not quickly. */
export async function tablesIn(path: string, workspace: Workspace, maxCharacters: number): Promise<FoundTable[]> {
  const file = { path, name: workspace.nameOf(path) };
  const signal = AbortSignal.any([workspace.signal, AbortSignal.timeout(MAX_MS)]);
  try {
    const packed = await documentIn(file, signal);
    return (packed ?? (await plainTable(file, signal, maxCharacters)) ?? []).flatMap(({ path: sheet, table }) => {
      const printer = printCommand(file.name, sheet, workspace.environment);
      return table?.count ? { table, sheet, isPacked: packed !== undefined, printer } : [];
    });
  } catch {
    workspace.signal.throwIfAborted();
    return [];
  }
}

/** Undefined where the file's first lines show its form. */
export async function describeTables(path: string, workspace: Workspace): Promise<string | undefined> {
  const found = (await tablesIn(path, workspace, 100_000)).filter(({ table, isPacked }) => isPacked || !isTidy(table));
  const described = found.slice(0, MAX_SHEETS).map(({ table, printer }) => {
    const plain = tidied({ ...table, sample: table.sample.slice(0, 1) });
    const sample = found.length === 1 ? ` It begins:\n${codeBlock(sampleOf(plain))}` : '';
    return `\`${onOneLine(printer.map(quotePosix).join(' '))}\` prints it as plain CSV. ${summaryOf(plain)}${sample}`;
  });
  const sheets = found.length > 1 ? ` has ${found.length} sheets. For each:\n` : ': ';
  return found.length > 0 ? `${onOneLine(workspace.nameOf(path))}${sheets}${described.join('\n')}` : undefined;
}

/** A model would reach for cat, or for a converter that is not installed. */
export function describeDocument(path: string, workspace: Workspace): string {
  const printer = printCommand(workspace.nameOf(path), '', workspace.environment);
  return `\`${onOneLine(printer.map(quotePosix).join(' '))}\` prints its text.`;
}
