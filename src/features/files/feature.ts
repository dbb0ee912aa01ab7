import { EditFile } from '../../../tools/edit-file.js';
import { EditFiles } from '../../../tools/edit-files.js';
import { ListFiles } from '../../../tools/list-files.js';
import { ReadFile } from '../../../tools/read-file.js';
import { SearchFiles } from '../../../tools/search-files.js';
import { WriteFile } from '../../../tools/write-file.js';
import type { Feature } from '../../agent/feature.js';
import { fileAdvisers } from './advisers.js';
import { addCommand, completePath } from './commands.js';

export const files: Feature = {
  tools: [ReadFile, ListFiles, SearchFiles, EditFile, WriteFile, EditFiles],
  start: (context) => ({
    advisers: fileAdvisers,
    commands: [addCommand(context)],
    capabilities: { files: async (call) => (await import('./capabilities.js')).capabilities(call) },
    completeMention: (prefix) => completePath(prefix, context),
  }),
};
