// The file tools in a shell on another host. Each word that they type there has a card before it.
import { type FetchedFile, fetchedIn } from '../../agent/gate/far-edit-review.js';
import { restoreForFile } from '../../agent/gate/placeholders.js';
import type { CallScope } from '../../agent/scope.js';
import { isCredentialPath, isHistoryPath } from '../../command/risk/credentials.js';
import { WHY_HIDDEN } from '../../command/risk/visibility.js';
import { editsOf, type FileEdit, type Proposal } from '../../core/approval.js';
import { Failure } from '../../core/failure.js';
import type { FarFile, FarFiles } from '../../core/shell.js';
import { formatOf } from '../../documents/format.js';
import { usualLineEnd, withLineEndsOf } from '../../files/edit/lines.js';
import { readDocument } from '../../files/read-any.js';
import { selectLines } from '../../files/read-lines.js';
import { editableText, readableText } from '../../files/text-file.js';
import type { TextEdit } from '../../registry/capabilities/files.js';
import type { LineRange, ToolResult } from '../../registry/contract.js';
import { encode, PLAIN_UTF8 } from '../../system/text.js';
import { replaced } from './editing.js';
import { tellingOfGuess } from './guesses.js';

/** Gives a file's new text. `text` is undefined for a file that does not exist. */
type Change = { name: string; apply(text: string | undefined, file: FetchedFile): string };

const MAX_KEPT = 40;
const written = new WeakSet<Proposal>();

export async function readFar(name: string, range: LineRange, call: CallScope): Promise<ToolResult> {
  const { scope } = call;
  const hidden = whyPrivate(`/${name}`);
  const summary = `Show the model ${name}${hidden ? `, which ${WHY_HIDDEN[hidden]}` : ''}`;
  const card = cardFor(summary, hidden ? 'danger' : 'read', call);
  if (card) return card;
  const file = await withFiles(call, (files) => files.read(name));
  if (!file.bytes) throw noSuchFile(name, file);
  const real = hidden ? undefined : whyPrivate(file.path);
  if (real) throw new Failure('failed', `${name} is ${file.path}, which ${WHY_HIDDEN[real]}. Ask for it by that name.`);
  if (formatOf(file.bytes, name)) {
    const { openDocument } = await import('../../documents/thread.js');
    const options = { range, maxBytes: scope.thread.budget.askedBytes, learn: scope.vault.learn };
    const document = await openDocument(file.bytes, name, {}, scope.signal);
    return { action: 'result', output: await readDocument(document, options, {}) };
  }
  const { text } = await readableText(file.bytes, tellingOfGuess({ name, path: file.path }, scope));
  // An edit that follows needs no second reading.
  await keep(name, file, call).catch(() => {});
  return {
    action: 'result',
    output: await selectLines(text, range, scope.thread.budget.askedBytes, scope.vault.learn),
  };
}

export function editFar(edits: TextEdit[], call: CallScope): Promise<ToolResult> {
  const changes = edits.map(
    (edit): Change => ({
      name: edit.path,
      apply(text, file) {
        if (text === undefined && edit.oldText) throw noSuchFile(edit.path, file);
        if (text === undefined) return edit.newText;
        const hidden = whyPrivate(file.path) ?? whyPrivate(file.named);
        return edit.oldText === edit.newText ? text : replaced({ name: edit.path, hidden }, text, edit, call);
      },
    }),
  );
  return change(changes, call);
}

export function replaceFar(name: string, content: string, call: CallScope): Promise<ToolResult> {
  if (name.endsWith('/')) throw new Failure('failed', `${name} names a folder. Name a file in it.`);
  const apply: Change['apply'] = (before) =>
    before && !content.includes('\r') ? withLineEndsOf(before, content, usualLineEnd(before)) : content;
  return change([{ name, apply }], call);
}

async function change(changes: Change[], call: CallScope): Promise<ToolResult> {
  const { scope, approved } = call;
  const shown = approved ? editsOf(approved) : [];
  if (shown.length > 0) {
    const result = await writeFar(call);
    if (result.action !== 'propose') return result;
  }
  const fetched = fetchedIn(scope);
  const names = [...new Set(changes.map(({ name }) => name))];
  if (names.length > MAX_KEPT / 4)
    throw new Failure('failed', `On another host, edit up to ${MAX_KEPT / 4} files at once.`);
  let at = call.place.identity;
  const unread = names.filter((name) => !fetched.has(`${at} ${name}`));
  if (unread.length > 0) {
    const card = cardFor(`Read ${unread.join(', ')}, to show you the edit`, 'read', call);
    if (card) return card;
    const read = await withFiles(call, (files) => readAll(unread, files));
    for (const [name, file] of read) at = await keep(name, file, call);
  }

  const drafts = new Map<string, FileEdit>();
  try {
    for (const { name, apply } of changes) {
      const named = fetched.get(`${at} ${name}`);
      const file = named && fetched.get(`${at} ${named.path}`);
      if (!file) throw new Failure('failed', `Read ${name} first.`);
      if (!file.isWritable)
        throw new Failure('failed', `${file.login} may not write ${name}. Use run_command, with sudo.`);
      const { path, found } = file;
      // After a change under an open card, the text that it showed lets the next one say so.
      const { before } = shown.find((edit) => edit.path === path) ?? { before: found?.text };
      drafts.set(path, { path, before, after: apply(drafts.get(path)?.after ?? found?.text, file), at });
    }
  } catch (error) {
    // A command may have changed the file since it was read.
    for (const name of names.filter((name) => !unread.includes(name))) fetched.delete(`${at} ${name}`);
    throw error;
  }
  const files = [...drafts.values()].filter(({ path, after }) => after !== fetched.get(`${at} ${path}`)?.found?.text);
  if (files.length > 0) return { action: 'propose', proposal: { kind: 'edits', files } };
  for (const name of names) fetched.delete(`${at} ${name}`);
  throw new Failure('failed', 'This would change nothing in the text that was last read.');
}

/** Writes only over the very text that the card showed. */
export async function writeFar(call: CallScope): Promise<ToolResult> {
  const { approved, scope, place } = call;
  const edits = approved ? editsOf(approved) : [];
  if (!approved || edits.length === 0)
    throw new Failure('failed', 'No edit has been approved, so nothing was written.');
  if (written.has(approved)) throw new Failure('failed', 'The approved edit has been written already.');
  written.add(approved);
  const fetched = fetchedIn(scope);
  const writes = edits.map((edit) => {
    const known = edit.at === place.identity ? fetched.get(`${edit.at} ${edit.path}`) : undefined;
    if (!known) throw moved();
    const { text } = restoreForFile(edit.after, edit.before, scope.vault);
    return { file: known, bytes: encode(text, known.found?.encoding ?? PLAIN_UTF8) };
  });
  const changed = await withFiles(call, async (files) => {
    const now = await readAll(
      edits.map(({ path }) => path),
      files,
    );
    if (writes.some(({ file }) => now.get(file.path)?.login !== file.login || now.get(file.path)?.path !== file.path))
      throw moved();
    const isAsShown = writes.every(
      ({ file }) => now.get(file.path)?.bytes?.toString('hex') === file.bytes?.toString('hex'),
    );
    if (isAsShown) await files.write(writes);
    return isAsShown ? undefined : now;
  });
  for (const { file, bytes } of writes) {
    await keep(file.path, { ...file, bytes: changed ? changed.get(file.path)?.bytes : bytes }, call);
  }
  if (changed) return { action: 'propose', proposal: approved };
  const lines = writes.map(({ file }) => `${file.bytes ? 'Edited' : 'Created'} ${file.path}.`);
  return { action: 'result', output: lines.join('\n') };
}

/** Until the user has approved that very proposal. */
function cardFor(summary: string, risk: 'read' | 'danger', { approved, place }: CallScope): ToolResult | undefined {
  if (approved?.kind === 'other' && approved.place && approved.place.identity !== place.identity) throw moved();
  if (place.kind !== 'hookless')
    throw new Failure('failed', "The pane is on another machine or account, and shows no shell's prompt.");
  if (place.busy) throw new Failure('failed', `Nothing can be typed there now: ${place.busy}.`);
  const isApproved = approved?.kind === 'other' && approved.place && approved.summary === summary;
  return isApproved ? undefined : { action: 'propose', proposal: { kind: 'other', summary, risk, place } };
}

function withFiles<Result>({ scope, place }: CallScope, work: (files: FarFiles) => Promise<Result>): Promise<Result> {
  if (!scope.shell.withFarFiles) throw new Failure('failed', 'The files there are out of reach. Use run_command.');
  return scope.shell.withFarFiles(place, scope.signal, work);
}

async function readAll(names: string[], files: FarFiles): Promise<Map<string, FarFile>> {
  const read = new Map<string, FarFile>();
  for (const name of names) read.set(name, await files.read(name));
  return read;
}

/** Resolves to the identity of the place, which the first visit makes known. */
async function keep(name: string, file: FarFile, { scope }: CallScope): Promise<string> {
  const found = file.bytes && (await editableText(file.bytes, tellingOfGuess({ name, path: file.path }, scope)));
  const { identity } = await scope.shell.place();
  const fetched = fetchedIn(scope);
  for (const key of [name, file.path].map((known) => `${identity} ${known}`)) {
    fetched.delete(key);
    fetched.set(key, { ...file, found });
  }
  for (const key of [...fetched.keys()].slice(0, -MAX_KEPT)) fetched.delete(key);
  return identity;
}

function whyPrivate(path: string): 'credentials' | 'history' | undefined {
  if (isCredentialPath(path)) return 'credentials';
  return isHistoryPath(path) ? 'history' : undefined;
}

function noSuchFile(name: string, { named, login }: FarFile): Failure {
  return new Failure('failed', `There is no file ${named} at ${login}.`, { path: name });
}

function moved(): Failure {
  return new Failure('failed', 'The approval lapsed: the pane has left that shell or folder. Nothing was done.');
}
