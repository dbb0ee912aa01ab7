import type { Table } from './table/scan.js';

/** What a file holds: one part, or one for each sheet of a workbook or file of an archive. */
export type Document = Part[];

export interface Part {
  /** From what was asked for, with `/` between the levels. Empty when it is all of that. */
  path: string;
  /** Of a table, its lines of CSV. */
  text?: string;
  table?: Table;
  /** Why a text that should be a table is none. It is worded as `unread` is. */
  tableFault?: string;
  /** What its reader should know, as a sentence. */
  note?: string;
  /** Why there is no text. It ends a sentence that starts with the part's name. */
  unread?: string;
  isPrivate?: boolean;
  isBinary?: boolean;
  isSheet?: boolean;
  /** Of a file in an archive. */
  bytes?: number;
}
