import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({
  pattern: z.string().min(1).describe('Text or a regex'),
  path: z.string().optional().describe('A folder or file'),
  glob: z.string().optional().describe('Such as *.py'),
});

export class SearchFiles {
  @tool({
    name: 'search_files',
    description: 'Find lines in files.',
    schema,
    group: 'files',
    readOnly: true,
    step: ({ pattern }) => `Searched the files for ${pattern}`,
  })
  async run({ pattern, path, glob }: z.output<typeof schema>, context: HostContext): Promise<ToolResult> {
    return (await context.use('files')).search(pattern, path || '.', glob);
  }
}
