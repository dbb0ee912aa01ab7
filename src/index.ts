import '../tools/built-in.js';

export { loadSecrets } from './config/secrets.js';
export type { Proposal } from './core/approval.js';
export type { ToolContext, ToolResult } from './registry/contract.js';
export { getToolHandler, tool } from './registry/registry.js';
export { parseOllamaStream, processOllamaChunk } from './stream/public.js';
