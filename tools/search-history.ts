import * as z from 'zod';
import type { ToolResult } from '../src/registry/contract.js';
import type { HostContext } from '../src/registry/host.js';
import { tool } from '../src/registry/registry.js';

const schema = z.object({ words: z.string().min(1).describe('One or two words of the command') });

export class SearchHistory {
  @tool({
    name: 'search_history',
    description: 'Find commands that the user has run before.',
    schema,
    group: 'history',
    readOnly: true,
    step: ({ words }) => `Searched the history for ${words}`,
  })
  async run({ words }: z.output<typeof schema>, context: HostContext): Promise<ToolResult> {
    return (await context.use('history')).search(words);
  }
}
