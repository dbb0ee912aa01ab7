import type { Capabilities, HostContext } from '../../registry/host.js';
import type { CallScope } from './call-scope.js';
import type { CommandRun } from './command-run.js';

type Loaders = { [Name in keyof Capabilities]: () => Promise<{ capabilities(call: CallScope): Capabilities[Name] }> };

const LOADERS: Loaders = {
  files: () => import('../../features/files/capabilities.js'),
  web: () => import('../../features/web/capabilities.js'),
  memory: () => import('../../features/memory/capabilities.js'),
  manual: () => import('../../features/manual/capabilities.js'),
  escalation: () => import('../../features/escalation/capabilities.js'),
};

/** The context of one call of a handler. */
export function buildContext(call: CallScope, run: CommandRun | undefined): HostContext {
  const { scope, place, approved } = call;
  const use: HostContext['use'] = async (name) => (await LOADERS[name]()).capabilities(call);
  return {
    cwd: place.cwd ?? process.cwd(),
    signal: scope.signal,
    approved: structuredClone(approved),
    runApproved: async () =>
      run?.run() ?? { action: 'error', message: 'No command has been approved, so none was run.' },
    writeApproved: async () => (await use('files')).writeApproved(),
    readFile: async (path, range) => (await use('files')).read(path, range),
    use,
    toolGroups: () => scope.thread.toolbox.groupsLeft(),
  };
}
