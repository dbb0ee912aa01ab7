import { join } from 'node:path';
import { isCredentialPath } from '../../command/risk/credentials.js';
import { Failure } from '../../core/failure.js';
import { listFolder } from '../../files/listing.js';
import { readFileLines, selectLines } from '../../files/read-lines.js';
import { searchFiles } from '../../files/search.js';
import { fileFailure } from '../../files/text-file.js';
import type { FileCapabilities } from '../../registry/capabilities/files.js';
import type { LineRange, ToolResult } from '../../registry/contract.js';
import { environmentOf, locate, requireExisting } from '../files/locate.js';
import type { CallScope } from './call-scope.js';

const KERNEL_FILES = /^\/(?:proc|sys|dev(?!\/shm))(?:\/|$)/;

export function capabilities(call: CallScope): FileCapabilities {
  const editing = (): Promise<typeof import('../files/editing.js')> => import('../files/editing.js');
  return {
    read: (path, range = {}) => read(path, range, call),
    list: (path, glob) => list(path, glob, call),
    search: (pattern, path, glob) => search(pattern, path, glob, call),
    edit: async (path, oldText, newText) => (await editing()).editText(path, oldText, newText, call),
    proposeContent: async (path, content) => (await editing()).proposeContent(path, content, call),
    writeApproved: async () => (await editing()).writeApproved(call),
  };
}

async function read(name: string, range: LineRange, call: CallScope): Promise<ToolResult> {
  const { scope, approved } = call;
  const { budget, shelf } = scope.thread;
  const shelved = shelf.find(name);
  if (shelved !== undefined) return { action: 'result', output: await selectLines(shelved, range, budget.askedBytes) };

  const file = await locate(name, call);
  await requireExisting(file, scope.signal);
  const summary = `Show the model ${file.path}, which holds credentials`;
  if (file.holdsCredentials && !(approved?.kind === 'other' && approved.summary === summary)) {
    return { action: 'propose', proposal: { kind: 'other', summary, risk: 'danger' } };
  }
  return {
    action: 'result',
    output: await readFileLines(file, range, budget.askedBytes, scope.signal, scope.vault.learn),
  };
}

async function list(name: string, glob: string | undefined, call: CallScope): Promise<ToolResult> {
  const { signal, thread } = call.scope;
  const folder = await locate(name, call);
  if (!(await requireExisting(folder, signal)).isDirectory()) {
    throw new Failure('failed', `${name} is a file, not a folder. Use read_file.`);
  }
  const options = { signal, glob, base: folder.cwd, shownAs: name, maxBytes: thread.budget.askedBytes };
  const output = await listFolder(folder.path, options).catch((error: unknown) => {
    throw fileFailure('list', name, error);
  });
  return { action: 'result', output };
}

async function search(pattern: string, name: string, glob: string | undefined, call: CallScope): Promise<ToolResult> {
  const { signal, thread, shell } = call.scope;
  const root = await locate(name, call);
  const { path, named, cwd } = root;
  if (KERNEL_FILES.test(path)) throw new Failure('failed', `${name} has no ordinary files. Use run_command.`);
  const output = await searchFiles(path, pattern, {
    signal,
    glob,
    base: cwd,
    shownAs: name,
    maxBytes: thread.budget.askedBytes,
    isFolder: (await requireExisting(root, signal)).isDirectory(),
    environment: await environmentOf(shell),
    learn: call.scope.vault.learn,
    isWithheld: (file) => [path, named].some((top) => isCredentialPath(join(top, file))),
  }).catch((error: unknown) => {
    throw fileFailure('search', name, error);
  });
  return { action: 'result', output };
}
