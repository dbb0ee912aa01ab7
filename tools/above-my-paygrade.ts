import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({ question: z.string().min(1).describe('What you need to know') });

export class AboveMyPaygrade {
  @tool({
    name: 'above_my_paygrade',
    description: 'Ask a stronger model when you are stuck.',
    schema,
    asksEveryTime: true,
    step: () => 'Asked a stronger model',
  })
  async run({ question }: z.output<typeof schema>, context: HostContext, execute: boolean): Promise<ToolResult> {
    const escalation = await context.use('escalation');
    return execute ? escalation.sendApproved() : escalation.propose(question);
  }
}
