import type { ToolResult } from '../contract.js';

export interface MemoryCapabilities {
  /** Refuses a fact that holds a secret, and gives a proposal first for one that the user did not ask to save. */
  remember(fact: string): Promise<ToolResult>;
  /** With no query, the latest facts. */
  recall(query?: string): ToolResult;
  /** Replaces the scratchpad, or with no text reads it. */
  scratchpad(text?: string): ToolResult;
}
