import type { LineRange, ToolResult } from '../contract.js';

export interface FileCapabilities {
  read(path: string, range?: LineRange): Promise<ToolResult>;
}
