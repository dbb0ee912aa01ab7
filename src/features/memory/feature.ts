import { Recall } from '../../../tools/recall.js';
import { Remember } from '../../../tools/remember.js';
import { Scratchpad } from '../../../tools/scratchpad.js';
import type { Feature } from '../../agent/feature.js';
import { memoryAdvisers } from './advisers.js';
import { memoryCommand } from './commands.js';

export const memory: Feature = {
  tools: [Remember, Recall, Scratchpad],
  start: (context) => ({
    advisers: memoryAdvisers,
    commands: [memoryCommand(context)],
    capabilities: { memory: async (call) => (await import('./capabilities.js')).capabilities(call) },
  }),
};
