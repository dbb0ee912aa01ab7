import { isDeepStrictEqual } from 'node:util';
import type { CallToolResult } from '@modelcontextprotocol/client';
import type { ToolResult } from '../registry/contract.js';
import { parseJson } from '../stream/json-value.js';

/** A server's answer as text. Images and other binary parts are named, and not passed on. */
export function resultOf({ content = [], structuredContent, isError }: CallToolResult): ToolResult {
  const parts = content.map(textOf);
  if (structuredContent !== undefined && !parts.some((part) => spells(part, structuredContent))) {
    parts.push(JSON.stringify(structuredContent));
  }
  const text = parts.join('\n').trim();
  return isError
    ? { action: 'error', message: text || 'The tool failed, and gave no reason.' }
    : { action: 'result', output: text || 'Done, with no output.' };
}

/** A server is only advised to repeat its data in the text, which may be a mere summary. */
function spells(text: string, data: unknown): boolean {
  return isDeepStrictEqual(parseJson(text), data);
}

function textOf(part: CallToolResult['content'][number]): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'resource_link') return `[${part.name}: ${part.uri}]`;
  if (part.type !== 'resource') return `[${part.mimeType}, not shown]`;
  const { resource } = part;
  return 'text' in resource ? resource.text : `[${resource.uri}: ${resource.mimeType ?? 'binary'}, not shown]`;
}
