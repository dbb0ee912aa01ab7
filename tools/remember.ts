import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({ fact: z.string().min(1).describe('One sentence that stands alone') });

export class Remember {
  @tool({
    name: 'remember',
    description: 'Save a fact for later conversations. Never a secret.',
    schema,
    group: 'memory',
    step: ({ fact }) => `Save to memory: ${fact.slice(0, 400)}`,
  })
  async run(args: z.output<typeof schema>, context: HostContext): Promise<ToolResult> {
    return (await context.use('memory')).remember(args.fact);
  }
}
