import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Feature } from '../../agent/feature.js';
import { stateFolder } from '../../config/paths.js';
import type { Tasks } from './tasks.js';

export const tasks: Feature = {
  start(context) {
    const { fork, environment } = context;
    if (!fork) return {};
    const folder = join(stateFolder(environment), 'tasks');
    let loaded: Tasks | undefined;
    const load = async (): Promise<Tasks> => {
      const { Tasks } = await import('./tasks.js');
      loaded ??= new Tasks({ ...context, fork }, folder);
      return loaded;
    };
    async function reportCutOff(): Promise<void> {
      // Node's asynchronous file functions take long to load, and the pane's start would wait for that.
      const names = readdirSync(folder);
      if (names.length > 0) await (await load()).reportCutOff(names);
    }
    const reporting = reportCutOff().catch(() => {});
    return {
      commands: [
        {
          name: 'task',
          argumentHint: 'TEXT',
          summary: 'Do something in the background, in a shell of its own',
          run: async (text) => (await load()).start(text),
        },
        {
          name: 'tasks',
          argumentHint: '[stop ID]',
          summary: 'List the background tasks, or stop one',
          run: (argument) => reporting.then(async () => (await load()).listOrStop(argument)),
          complete: () => loaded?.liveIds.map((id) => `stop ${id}`) ?? [],
        },
        {
          name: 'fg',
          argumentHint: '[ID]',
          summary: 'Show a task and its card, and follow it',
          run: async (id, { signal }) => (await load()).follow(id, signal),
          complete: () => loaded?.liveIds.map(String) ?? [],
        },
        { name: 'bg', summary: 'Stop following a task', run: async () => (await load()).leave() },
      ],
      advisers: [{ forRequest: async () => loaded?.takeNews() }],
      taskInFront: () => loaded?.front,
      onEvent: (event) => loaded?.note(event),
      close: () => reporting.then(() => loaded?.close()),
    };
  },
};
