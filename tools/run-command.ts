import * as z from 'zod';
import type { ToolContext, ToolResult } from '../src/registry/contract.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({
  command: z.string().regex(/\S/, 'must not be empty').describe('The shell command'),
  reason: z.string().optional().describe('Why, in a few words'),
});

export class RunCommand {
  @tool({
    name: 'run_command',
    description: "Run a command in the user's shell and get its exit code and output.",
    schema,
  })
  run(args: z.output<typeof schema>, context: ToolContext, execute: boolean): ToolResult | Promise<ToolResult> {
    if (execute) return context.runApproved();
    return { action: 'propose', proposal: { kind: 'command', ...args } };
  }
}
