import { stat } from 'node:fs/promises';
import { type Located, locate, missingFile } from '../../agent/gate/locate.js';
import type { CallScope } from '../../agent/scope.js';
import { editsOf } from '../../core/approval.js';
import { Failure } from '../../core/failure.js';
import { loadTextFile } from '../../files/text-file.js';
import type { TextEdit } from '../../registry/capabilities/files.js';
import type { ToolResult } from '../../registry/contract.js';
import { replaced, writeApproved } from './editing.js';
import { tellingOfGuess } from './guesses.js';

interface Draft {
  file: Located;
  before: string | undefined;
  after: string | undefined;
}

/** One proposal for all the edits, or an error for the first that does not fit. */
export async function editAll(edits: TextEdit[], call: CallScope): Promise<ToolResult> {
  const shown = call.approved ? editsOf(call.approved) : [];
  if (shown.length > 0) {
    const result = await writeApproved(call);
    if (result.action !== 'propose') return result;
  }
  const drafts = new Map<string, Draft>();
  for (const [index, edit] of edits.entries()) {
    await addEdit(edit, drafts, call).catch((error: unknown) => {
      if (!(error instanceof Failure)) throw error;
      throw new Failure(error.kind, `No file was changed. Edit ${index + 1} of ${edits.length}: ${error.message}`);
    });
  }
  const files = [...drafts.values()].flatMap(({ file, before, after }) => {
    // After a change under an open card, the text that it showed lets the next one say so.
    const was = shown.find(({ path }) => path === file.path) ?? { before };
    return after === undefined || after === before ? [] : { path: file.named, before: was.before, after };
  });
  if (files.length === 0) throw new Failure('failed', 'These edits would change nothing.');
  return { action: 'propose', proposal: { kind: 'edits', files } };
}

async function addEdit(edit: TextEdit, drafts: Map<string, Draft>, call: CallScope): Promise<void> {
  const file = await locate(edit.path, call);
  const key = await identityOf(file.path);
  const known = drafts.get(key);
  const before = known ? known.before : (await loadTextFile(tellingOfGuess(file, call.scope)))?.text;
  const text = known ? known.after : before;
  if (text === undefined && edit.oldText) throw await missingFile(file, call.scope.signal);
  if (edit.oldText && edit.oldText === edit.newText) return;
  const after = text === undefined ? edit.newText : replaced(file, text, edit, call);
  drafts.set(key, { file: known?.file ?? file, before, after });
}

/** Two hard links are one file, and the second write would undo the first. */
function identityOf(path: string): Promise<string> {
  return stat(path, { bigint: true }).then(
    ({ dev, ino }) => `${dev}:${ino}`,
    () => path,
  );
}
