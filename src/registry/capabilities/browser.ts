import type { ToolResult } from '../contract.js';

/** Each may give a proposal. Once that is approved, it does what the card said, whatever its arguments. */
export interface BrowserCapabilities {
  open(url: string): Promise<ToolResult>;
  read(find?: string): Promise<ToolResult>;
  click(element: string): Promise<ToolResult>;
  type(element: string, text: string, submit: boolean): Promise<ToolResult>;
  screenshot(): Promise<ToolResult>;
}
