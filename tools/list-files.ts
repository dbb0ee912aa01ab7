import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({
  path: z.string().optional().describe('The folder'),
  glob: z.string().optional().describe('Such as *.py'),
});

export class ListFiles {
  @tool({
    name: 'list_files',
    description: 'List the files under a folder.',
    schema,
    group: 'files',
    readOnly: true,
    step: ({ path }) => `Listed ${path || 'the folder'}`,
  })
  async run({ path, glob }: z.output<typeof schema>, context: HostContext): Promise<ToolResult> {
    return (await context.use('files')).list(path || '.', glob);
  }
}
