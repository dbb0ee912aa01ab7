import { join } from 'node:path';
import { environmentOf, locate, requireExisting, whyHidden } from '../../agent/gate/locate.js';
import type { CallScope } from '../../agent/scope.js';
import { type Hidden, WHY_HIDDEN } from '../../command/risk/visibility.js';
import { editsOf } from '../../core/approval.js';
import { Failure } from '../../core/failure.js';
import { listFolder } from '../../files/listing.js';
import { selectLines } from '../../files/read-lines.js';
import { searchFiles } from '../../files/search.js';
import { fileFailure } from '../../files/text-file.js';
import type { FileCapabilities } from '../../registry/capabilities/files.js';
import type { LineRange, ToolResult } from '../../registry/contract.js';
import { type LocatedPart, locatePart, readLocated } from './reading.js';

const KERNEL_FILES = /^\/(?:proc|sys|dev(?!\/shm))(?:\/|$)/;

export function capabilities(call: CallScope): FileCapabilities {
  const editing = (): Promise<typeof import('./editing.js')> => import('./editing.js');
  const far = (): Promise<typeof import('./far.js')> => import('./far.js');
  const near: FileCapabilities = {
    read: (path, range = {}) => read(path, range, call),
    list: (path, glob) => list(path, glob, call),
    search: (pattern, path, glob) => search(pattern, path, glob, call),
    edit: async (path, oldText, newText) => (await editing()).editText(path, oldText, newText, call),
    editAll: async (edits) => (await import('./edit-all.js')).editAll(edits, call),
    proposeContent: async (path, content) => (await editing()).proposeContent(path, content, call),
    writeApproved: async () => (await editing()).writeApproved(call),
  };
  if (!isFar(call)) return near;
  return {
    ...near,
    edit: async (path, oldText, newText) => (await far()).editFar([{ path, oldText, newText }], call),
    editAll: async (edits) => (await far()).editFar(edits, call),
    proposeContent: async (path, content) => (await far()).replaceFar(path, content, call),
    writeApproved: async () => (await far()).writeFar(call),
  };
}

/** What was approved for another host must not be done on this one, if the connection has dropped since. */
function isFar({ place, approved }: CallScope): boolean {
  if (place.remote || !approved) return place.remote;
  return approved.kind === 'other'
    ? approved.place !== undefined
    : editsOf(approved).some(({ at }) => at !== undefined);
}

async function read(name: string, range: LineRange, call: CallScope): Promise<ToolResult> {
  const { scope } = call;
  const { budget, outputCache } = scope.thread;
  const cached = outputCache.find(name);
  if (cached !== undefined)
    return { action: 'result', output: await selectLines(cached, range, budget.askedBytes, scope.vault.learn) };

  if (isFar(call)) return (await import('./far.js')).readFar(name, range, call);

  const file = await locatePart(name, call);
  // A folder gives only an error, and needs no card for that.
  const isFolder = (await requireExisting(file, scope.signal)).isDirectory();
  const card = !isFolder && cardFor('', file, file.hidden, call);
  if (card) return card;
  if (!isFolder && file.hidden === 'outside') scope.thread.shown.add(file.path);
  const isApproved = file.hidden !== undefined && file.hidden !== 'outside';
  return { action: 'result', output: await readLocated({ ...file, isApproved }, range, budget.askedBytes, call) };
}

async function list(name: string, glob: string | undefined, call: CallScope): Promise<ToolResult> {
  const { signal, thread } = call.scope;
  const folder = await locate(name, call);
  if (!(await requireExisting(folder, signal)).isDirectory()) {
    throw new Failure('failed', `${name} is a file, not a folder. Use read_file.`);
  }
  const card = cardFor('the names in ', folder, whyHidden(folder, 'tree', thread.shown), call);
  if (card) return card;
  const options = { signal, glob, base: folder.cwd, shownAs: name, maxBytes: thread.budget.askedBytes };
  const output = await listFolder(folder.path, options).catch((error: unknown) => {
    throw fileFailure('list', name, error);
  });
  return { action: 'result', output };
}

async function search(pattern: string, name: string, glob: string | undefined, call: CallScope): Promise<ToolResult> {
  const { signal, thread } = call.scope;
  const root = await locatePart(name, call);
  const { path, named, cwd, visibility } = root;
  if (KERNEL_FILES.test(path)) throw new Failure('failed', `${name} has no ordinary files. Use run_command.`);
  const isFolder = (await requireExisting(root, signal)).isDirectory();
  const hidden = whyHidden(root, isFolder ? 'tree' : 'file', thread.shown);
  // No search opens a private file, so there is nothing to ask.
  const card =
    hidden === 'outside' && cardFor(`the lines that match ${JSON.stringify(pattern)} in `, root, hidden, call);
  if (card) return card;
  const output = await searchFiles(path, pattern, {
    signal,
    glob,
    base: cwd,
    shownAs: root.name,
    inner: root.inner,
    maxBytes: thread.budget.askedBytes,
    isFolder,
    environment: await environmentOf(call.scope),
    learn: call.scope.vault.learn,
    isWithheld: (file) => [path, named].some((top) => visibility.whyPrivate(join(top, file))),
  }).catch((error: unknown) => {
    throw fileFailure('search', name, error);
  });
  return { action: 'result', output };
}

/** The proposal to show something hidden, until the user has approved that very one. */
function cardFor(
  what: string,
  { name, path, inner = '' }: LocatedPart,
  hidden: Hidden | undefined,
  { approved }: CallScope,
): ToolResult | undefined {
  if (hidden === 'copies') throw new Failure('failed', `${name} ${WHY_HIDDEN[hidden]}, which no tool reads.`);
  const summary = hidden && `Show the model ${what}${join(path, inner)}, which ${WHY_HIDDEN[hidden]}`;
  if (!summary || (approved?.kind === 'other' && approved.summary === summary)) return undefined;
  const risk = hidden === 'outside' ? 'read' : 'danger';
  return { action: 'propose', proposal: { kind: 'other', summary, risk } };
}
