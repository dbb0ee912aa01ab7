import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({ pane: z.coerce.string().min(1).describe('Such as %3') });

export class ReadPane {
  @tool({
    name: 'read_pane',
    description: "Read another tmux pane's output.",
    schema,
    group: 'panes',
    readOnly: true,
    step: ({ pane }) => `Read the pane ${pane}`,
  })
  async run({ pane }: z.output<typeof schema>, context: HostContext): Promise<ToolResult> {
    return (await context.use('panes')).read(pane);
  }
}
