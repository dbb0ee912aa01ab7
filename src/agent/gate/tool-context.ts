import { Failure } from '../../core/failure.js';
import type { HostContext } from '../../registry/host.js';
import type { CallScope } from '../scope.js';
import type { CommandRun } from './command-run.js';

/** The context of one call of a handler. */
export function buildContext(call: CallScope, run: CommandRun | undefined): HostContext {
  const { scope, place, approved } = call;
  const use: HostContext['use'] = async (name) => {
    const provide = scope.capabilities[name];
    if (!provide) throw new Failure('failed', `There is no ${name} feature here. Go on without it.`);
    return provide(call);
  };
  return {
    cwd: place.cwd ?? process.cwd(),
    signal: scope.signal,
    approved: structuredClone(approved),
    runApproved: async () =>
      run?.run() ?? { action: 'error', message: 'No command has been approved, so none was run.' },
    writeApproved: async () => (await use('files')).writeApproved(),
    readFile: async (path, range) => (await use('files')).read(path, range),
    use,
    toolGroups: () => scope.thread.offeredTools.groupsLeft(),
  };
}
