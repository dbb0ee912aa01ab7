import * as z from 'zod';
import type { Place } from '../core/shell.js';
import type { ToolResult } from './contract.js';
import type { Tool } from './registry.js';

export function checkArguments(tool: Tool, args: unknown): { args: Record<string, unknown> } | { correction: string } {
  const parsed = tool.schema.safeParse(args);
  if (parsed.success) return { args: parsed.data };
  return { correction: `Bad arguments for ${tool.name}: ${listIssues(parsed.error)}.` };
}

const fileEdit = z.object({
  path: z.string(),
  before: z.string().optional(),
  after: z.string(),
  at: z.string().optional(),
});
const proposal = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('command'), command: z.string(), reason: z.string().optional() }),
  fileEdit.extend({ kind: z.literal('edit') }),
  z.object({ kind: z.literal('edits'), files: z.array(fileEdit) }),
  z.object({ kind: z.literal('send'), destination: z.string(), text: z.string() }),
  z.object({
    kind: z.literal('other'),
    summary: z.string(),
    risk: z.enum(['read', 'change', 'danger']).optional(),
    place: z.custom<Place>((value) => value instanceof Object && 'identity' in value).optional(),
  }),
]);

const picture = z.object({
  name: z.string(),
  data: z.custom<Uint8Array>((value) => value instanceof Uint8Array, 'expected bytes'),
  path: z.string().optional(),
});

const result = z.discriminatedUnion('action', [
  z.object({ action: z.literal('propose'), proposal: z.union([z.string(), proposal]) }),
  z.object({ action: z.literal('result'), output: z.string(), pictures: z.array(picture).optional() }),
  z.object({ action: z.literal('add_tools'), selected: z.array(z.string()), message: z.string() }),
  z.object({ action: z.literal('error'), message: z.string() }),
]);

/** A copy of what a handler returned, so that it cannot change a proposal later. Anything malformed becomes an error. */
export function checkResult(tool: Pick<Tool, 'name'>, returned: unknown): ToolResult {
  const parsed = result.safeParse(returned);
  if (parsed.success) return parsed.data;
  return { action: 'error', message: `The tool ${tool.name} returned no valid result (${listIssues(parsed.error)}).` };
}

function listIssues(error: z.ZodError): string {
  return error.issues.map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message)).join('; ');
}
