import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({ url: z.string().min(1) });

export class BrowserOpen {
  @tool({
    name: 'browser_open',
    description: 'Open a page in a browser, and read it.',
    schema,
    group: 'browser',
    step: () => 'Open a page in the browser',
  })
  async run({ url }: z.output<typeof schema>, context: HostContext): Promise<ToolResult> {
    return (await context.use('browser')).open(url);
  }
}
