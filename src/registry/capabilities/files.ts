import type { LineRange, ToolResult } from '../contract.js';

export interface TextEdit {
  path: string;
  oldText: string;
  newText: string;
  /** Replace every match, where otherwise there must be just one. */
  all?: boolean;
}

export interface FileCapabilities {
  read(path: string, range?: LineRange): Promise<ToolResult>;
  list(path: string, glob?: string): Promise<ToolResult>;
  search(pattern: string, path: string, glob?: string): Promise<ToolResult>;
  /** Gives a proposal first, and again if the file has changed by the time of its approval. */
  edit(path: string, oldText: string, newText: string): Promise<ToolResult>;
  /** The same for several edits, of which all are written or none. */
  editAll(edits: TextEdit[]): Promise<ToolResult>;
  /** The proposal to give a file this content. */
  proposeContent(path: string, content: string): Promise<ToolResult>;
  writeApproved(): Promise<ToolResult>;
}
