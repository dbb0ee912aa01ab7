import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({
  question: z.string().regex(/\S/, 'must not be empty').describe('What to find out. The helper knows nothing else.'),
});

export class Delegate {
  @tool({
    name: 'delegate',
    description: 'Have a helper investigate, read-only, and get only its findings. For a search through many files.',
    schema,
    step: () => 'Delegated an investigation',
  })
  async run({ question }: z.output<typeof schema>, context: HostContext): Promise<ToolResult> {
    return (await context.use('delegation')).investigate(question);
  }
}
