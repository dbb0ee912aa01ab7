import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({ find: z.string().optional().describe('Only the lines with these words') });

export class BrowserRead {
  @tool({
    name: 'browser_read',
    description: 'Read the open page again.',
    schema,
    group: 'browser',
    step: () => 'Read the page',
  })
  async run({ find }: z.output<typeof schema>, context: HostContext): Promise<ToolResult> {
    return (await context.use('browser')).read(find);
  }
}
