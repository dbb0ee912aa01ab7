import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({
  text: z.string().optional().describe('What is done and what is left. Leave it out to read.'),
});

export class Scratchpad {
  @tool({
    name: 'scratchpad',
    outlastsCompaction: true,
    description: 'Replace your notes on a long task. They stay when the conversation is shortened.',
    schema,
    step: ({ text }) => (text?.trim() ? 'Noted the progress' : 'Read the scratchpad'),
  })
  async run(args: z.output<typeof schema>, context: HostContext): Promise<ToolResult> {
    return (await context.use('memory')).scratchpad(args.text);
  }
}
