import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const edit = z.object({
  path: z.string().min(1),
  old_text: z.string(),
  new_text: z.string(),
  all: z.boolean().optional().describe('Replace every match'),
});
const schema = z.object({ edits: z.array(edit).min(1).max(200).describe('Made in order') });

export class EditFiles {
  @tool({
    name: 'edit_files',
    description: 'Replace text in several files at once.',
    schema,
    group: 'files',
    step: ({ edits }) => {
      const paths = [...new Set(edits.map(({ path }) => path))];
      return `Edit ${paths.length > 3 ? `${paths.length} files` : paths.join(', ')}`;
    },
  })
  async run({ edits }: z.output<typeof schema>, context: HostContext): Promise<ToolResult> {
    const files = await context.use('files');
    return files.editAll(
      edits.map(({ path, old_text, new_text, all }) => ({ path, oldText: old_text, newText: new_text, all })),
    );
  }
}
