import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({ element: z.string().min(1).max(500).describe('Its label or #number') });

export class BrowserClick {
  @tool({
    name: 'browser_click',
    description: 'Click a button, link or box.',
    schema,
    group: 'browser',
    step: () => 'Click on the page',
  })
  async run({ element }: z.output<typeof schema>, context: HostContext): Promise<ToolResult> {
    return (await context.use('browser')).click(element);
  }
}
