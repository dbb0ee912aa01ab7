import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({ name: z.string().min(1) });

export class LoadSkill {
  @tool({
    name: 'load_skill',
    description: "Read a skill's instructions.",
    schema,
    group: 'skills',
    readOnly: true,
    step: ({ name }) => `Loaded the skill ${name}`,
  })
  async run(args: z.output<typeof schema>, context: HostContext): Promise<ToolResult> {
    return (await context.use('skills')).load(args.name);
  }
}
