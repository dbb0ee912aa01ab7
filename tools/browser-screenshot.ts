import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({});

export class BrowserScreenshot {
  @tool({
    name: 'browser_screenshot',
    description: 'Take a picture of the page.',
    schema,
    group: 'browser',
    step: () => 'Take a screenshot',
  })
  async run(_: z.output<typeof schema>, context: HostContext): Promise<ToolResult> {
    return (await context.use('browser')).screenshot();
  }
}
