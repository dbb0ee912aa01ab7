import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({
  path: z.string().min(1).describe('The file'),
  content: z.string().describe('Its whole text'),
});

export class WriteFile {
  @tool({
    name: 'write_file',
    description: 'Create a file, or replace all of it.',
    schema,
    group: 'files',
    step: ({ path }) => `Write ${path}`,
  })
  async run({ path, content }: z.output<typeof schema>, context: HostContext): Promise<ToolResult> {
    // On another host, an earlier card asks to read the file.
    return context.approved?.kind === 'edit'
      ? context.writeApproved()
      : (await context.use('files')).proposeContent(path, content);
  }
}
