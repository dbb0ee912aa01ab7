import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({ group: z.string().optional().describe('The group to add') });

export class RequestTools {
  @tool({
    name: 'request_tools',
    description: 'Get more tools.',
    schema,
    step: ({ group }) => (group ? `Asked for the ${group} tools` : 'Listed the other tools'),
  })
  run({ group = '' }: z.output<typeof schema>, context: HostContext): ToolResult {
    const groups = Object.entries(context.toolGroups());
    const wanted = group.toLowerCase().split(/[\s,]+/);
    const selected = groups
      .filter(([name, tools]) => [name, ...tools].some((known) => wanted.includes(known.toLowerCase())))
      .flatMap(([, tools]) => tools);
    if (selected.length > 0)
      return { action: 'add_tools', selected, message: `You can now call: ${selected.join(', ')}.` };

    const listing = groups.map(([name, tools]) => `${name} (${tools.join(', ')})`).join('; ');
    const offer = listing ? `Groups: ${listing}.` : 'You have every tool already.';
    return group
      ? { action: 'error', message: `There is no group ${group} to add. ${offer}` }
      : { action: 'result', output: offer };
  }
}
