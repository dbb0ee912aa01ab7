import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({
  name: z.string().min(1).describe('Such as total or Cart.total'),
  path: z.string().optional().describe('A file that has it'),
});

export class FindSymbol {
  @tool({
    name: 'find_symbol',
    description: 'Find where a name in code is defined and used.',
    schema,
    group: 'files',
    readOnly: true,
    step: ({ name }) => `Looked up ${name} in the code`,
  })
  async run({ name, path }: z.output<typeof schema>, context: HostContext): Promise<ToolResult> {
    return (await context.use('code')).findSymbol(name, path);
  }
}
