import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({ query: z.string().min(1).describe('A few keywords') });

export class WebSearch {
  @tool({
    name: 'web_search',
    description: 'Search the web.',
    schema,
    group: 'web',
    step: () => 'Searched the web',
  })
  async run({ query }: z.output<typeof schema>, context: HostContext): Promise<ToolResult> {
    return (await context.use('web')).search(query);
  }
}
