import { LoadSkill } from '../../../tools/load-skill.js';
import type { Feature } from '../../agent/feature.js';
import { notesAdviser } from './adviser.js';
import { projectCommands } from './commands.js';

export const project: Feature = {
  tools: [LoadSkill],
  start: (context) => ({
    advisers: [notesAdviser],
    commands: projectCommands(context),
    capabilities: { skills: async (call) => (await import('./capabilities.js')).capabilities(call) },
  }),
};
