import type { JsonSchema, ToolSpec } from '../core/messages.js';

const TEXT: JsonSchema = { type: 'string' };
const LINE: JsonSchema = { type: 'integer' };

function shape(name: string, required: Record<string, JsonSchema>, optional = {}): ToolSpec {
  const properties = { ...required, ...optional };
  return { name, description: '', parameters: { type: 'object', properties, required: Object.keys(required) } };
}

/** The names and arguments that panemate promises, for a caller of the public parser who offers no tools. */
export const FIXED_TOOLS: readonly ToolSpec[] = [
  shape('run_command', { command: TEXT }, { reason: TEXT }),
  shape('read_file', { path: TEXT }, { start_line: LINE, end_line: LINE }),
  shape('edit_file', { path: TEXT, old_text: TEXT, new_text: TEXT }),
  shape('web_search', { query: TEXT }),
  shape('above_my_paygrade', { question: TEXT }),
  { name: 'request_tools', description: '', parameters: { type: 'object' } },
];
