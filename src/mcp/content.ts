import { isDeepStrictEqual } from 'node:util';
import type { CallToolResult } from '@modelcontextprotocol/client';
import type { ToolResult } from '../registry/contract.js';
import { parseJson } from '../stream/json-value.js';

/** A server's answer as text and pictures. Other binary parts are named, and not passed on. */
export function resultOf({ content = [], structuredContent, isError }: CallToolResult): ToolResult {
  const images = isError ? [] : content.filter((part) => part.type === 'image');
  const pictures = images.map(({ data }) => ({ name: "the tool's picture", data: Buffer.from(data, 'base64') }));
  const parts = content.filter((part) => isError || part.type !== 'image').map(textOf);
  if (structuredContent !== undefined && !parts.some((part) => spells(part, structuredContent))) {
    parts.push(JSON.stringify(structuredContent));
  }
  const text = parts.join('\n').trim();
  if (pictures.length > 0) return { action: 'result', output: text, pictures };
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
