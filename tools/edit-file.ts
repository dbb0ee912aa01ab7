import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({
  path: z.string().min(1).describe('The file'),
  old_text: z.string().describe('Text that the file has once'),
  new_text: z.string().describe('What replaces it'),
});

export class EditFile {
  @tool({
    name: 'edit_file',
    description: 'Replace text in a file.',
    schema,
    group: 'files',
    step: ({ path }) => `Edit ${path}`,
  })
  async run(args: z.output<typeof schema>, context: HostContext): Promise<ToolResult> {
    return (await context.use('files')).edit(args.path, args.old_text, args.new_text);
  }
}
