import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({ url: z.string().min(1) });

export class WebRead {
  @tool({
    name: 'web_read',
    description: 'Read the text of a web page.',
    schema,
    group: 'web',
    step: () => 'Read a web page',
  })
  async run({ url }: z.output<typeof schema>, context: HostContext): Promise<ToolResult> {
    return (await context.use('web')).read(url);
  }
}
