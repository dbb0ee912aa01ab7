import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({ query: z.string().optional().describe('A few words') });

export class Recall {
  @tool({
    name: 'recall',
    description: 'Search the saved facts.',
    schema,
    group: 'memory',
    readOnly: true,
    step: ({ query }) => (query ? `Searched the memory for ${query}` : 'Read the memory'),
  })
  async run(args: z.output<typeof schema>, context: HostContext): Promise<ToolResult> {
    return (await context.use('memory')).recall(args.query);
  }
}
