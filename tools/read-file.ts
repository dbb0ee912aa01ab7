import * as z from 'zod';
import type { ToolContext, ToolResult } from '../src/registry/contract.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({
  path: z.string().min(1).describe('The file'),
  start_line: z.int().optional().describe('First line'),
  end_line: z.int().optional().describe('Last line'),
});

export class ReadFile {
  @tool({
    name: 'read_file',
    description: 'Read a text file.',
    schema,
    readOnly: true,
    step: ({ path }) => `Read ${path}`,
  })
  run(args: z.output<typeof schema>, context: ToolContext): Promise<ToolResult> {
    return context.readFile(args.path, { startLine: args.start_line, endLine: args.end_line });
  }
}
