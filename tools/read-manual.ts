import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({
  program: z.string().min(1).describe('Such as tar, or git commit'),
  topic: z.string().optional().describe('A flag, or a few words'),
});

export class ReadManual {
  @tool({
    name: 'read_manual',
    description: "Read the relevant part of a program's manual page.",
    schema,
    group: 'manual',
    readOnly: true,
    step: ({ program }) => `Read the manual of ${program}`,
  })
  async run(args: z.output<typeof schema>, context: HostContext): Promise<ToolResult> {
    return (await context.use('manual')).read(args.program, args.topic);
  }
}
