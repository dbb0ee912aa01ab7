// What `panemate` exports, to a program that installs it and to a tool in the user's folder alike.
export { loadSecrets } from '../../config/secrets.js';
export type { Proposal } from '../../core/approval.js';
export type { ToolContext, ToolResult } from '../../registry/contract.js';
export { getToolHandler, tool } from '../../registry/registry.js';
export { parseOllamaStream, processOllamaChunk } from '../../stream/public.js';
