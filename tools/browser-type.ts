import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({
  element: z.string().max(500).describe('Its label or #number'),
  text: z.string().max(2000),
  submit: z.boolean().optional().describe('Then press Enter'),
});

export class BrowserType {
  @tool({
    name: 'browser_type',
    description: 'Fill a field, or choose from a list.',
    schema,
    group: 'browser',
    step: () => 'Type on the page',
  })
  async run({ element, text, submit = false }: z.output<typeof schema>, context: HostContext): Promise<ToolResult> {
    return (await context.use('browser')).type(element, text, submit);
  }
}
