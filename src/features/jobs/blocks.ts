import type { Reply } from '../../agent/reply.js';
import { soleShellBlock } from '../../stream/shell-block.js';

export interface Block {
  label: string;
  lines: string[];
  isClosed: boolean;
}

/** The first code block of a text. */
export function firstBlock(text: string): Block | undefined {
  const [opening, indent = '', marks = '', label = ''] = /^([ \t]*)(`{3,})([^`\n]*)\n/m.exec(text) ?? [];
  if (!opening) return undefined;
  const rows = text.slice(text.indexOf(opening) + opening.length).split(/\r?\n/);
  const end = rows.findIndex((row) => row.trim() === marks);
  const lines = rows
    .slice(0, end < 0 ? undefined : end)
    .map((row) => (row.startsWith(indent) ? row.slice(indent.length) : row));
  while (lines.at(-1)?.trim() === '') lines.pop();
  return { label: label.trim().toLowerCase(), lines, isClosed: end >= 0 };
}

/** For the ordinary loop: a reply whose shell block is a command, where something else was asked for. */
export function asCommand(reply: Reply): Reply {
  const command = reply.calls.length === 0 && soleShellBlock(reply.text);
  return command ? { ...reply, text: '', calls: [{ name: 'run_command', args: { command } }] } : reply;
}
