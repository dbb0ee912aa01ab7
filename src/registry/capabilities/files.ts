import type { LineRange, ToolResult } from '../contract.js';

export interface FileCapabilities {
  read(path: string, range?: LineRange): Promise<ToolResult>;
  list(path: string, glob?: string): Promise<ToolResult>;
  search(pattern: string, path: string, glob?: string): Promise<ToolResult>;
  /** Gives a proposal first, and again if the file has changed by the time of its approval. */
  edit(path: string, oldText: string, newText: string): Promise<ToolResult>;
  /** The proposal to give a file this content. */
  proposeContent(path: string, content: string): Promise<ToolResult>;
  writeApproved(): Promise<ToolResult>;
}
