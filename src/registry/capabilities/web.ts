import type { ToolResult } from '../contract.js';

/** Each gives a proposal first. Once that is approved, it sends the approved text, whatever its argument. */
export interface WebCapabilities {
  search(query: string): Promise<ToolResult>;
  read(url: string): Promise<ToolResult>;
}
