import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { isCredentialPath } from '../../command/risk/credentials.js';
import { currentEnvironment } from '../../config/environment.js';
import { homeFolder } from '../../config/paths.js';
import { readFileLines, selectLines } from '../../files/read-lines.js';
import type { FileCapabilities } from '../../registry/capabilities/files.js';
import type { LineRange, ToolResult } from '../../registry/contract.js';
import { type CallScope, requireLocal } from './call-scope.js';

export function capabilities(call: CallScope): FileCapabilities {
  return { read: (path, range = {}) => read(path, range, call) };
}

async function read(path: string, range: LineRange, { scope, place, approved }: CallScope): Promise<ToolResult> {
  const { budget, shelf } = scope.thread;
  const shelved = shelf.find(path);
  if (shelved !== undefined) return { action: 'result', output: await selectLines(shelved, range, budget.askedBytes) };

  requireLocal(place);
  const named =
    (await scope.shell.locate?.(path)) ??
    resolve(
      place.cwd ?? '',
      path.replace(/^(~|\$HOME)(?=\/|$)/, () => homeFolder(currentEnvironment())),
    );
  const real = await realpath(named).catch(() => named);
  const summary = `Show the model ${real}, which holds credentials`;
  if ([named, real].some(isCredentialPath) && !(approved?.kind === 'other' && approved.summary === summary)) {
    return { action: 'propose', proposal: { kind: 'other', summary, risk: 'danger' } };
  }
  return {
    action: 'result',
    output: await readFileLines({ name: path, path: real }, range, budget.askedBytes, scope.signal),
  };
}
