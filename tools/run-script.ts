import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({
  language: z.enum(['python', 'javascript', 'shell']),
  code: z.string().regex(/\S/, 'must not be empty').max(50_000),
});

export class RunScript {
  @tool({
    name: 'run_script',
    description: 'Run a script in a sandbox with no network, and get its output. The user may keep what it changes.',
    schema,
    group: 'files',
    step: ({ language }) => `Run a ${language} script in a sandbox`,
  })
  async run({ language, code }: z.output<typeof schema>, context: HostContext): Promise<ToolResult> {
    return (await context.use('scripts')).run(language, code);
  }
}
