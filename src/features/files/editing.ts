import { environmentOf, type Located, locate, missingFile } from '../../agent/gate/locate.js';
import { restoreForFile } from '../../agent/gate/placeholders.js';
import type { CallScope } from '../../agent/scope.js';
import { fence } from '../../agent/wording/request.js';
import { WHY_HIDDEN } from '../../command/risk/visibility.js';
import { editsOf, type FileEdit, type Proposal } from '../../core/approval.js';
import { Failure } from '../../core/failure.js';
import { usualLineEnd, withLineEndsOf } from '../../files/edit/lines.js';
import { nearestLines } from '../../files/edit/nearest-lines.js';
import { replaceEvery, replaceOnce } from '../../files/edit/replace.js';
import { newSyntaxFaults } from '../../files/syntax/check.js';
import { loadTextFile } from '../../files/text-file.js';
import { writeAll } from '../../files/write-all.js';
import type { TextEdit } from '../../registry/capabilities/files.js';
import type { ToolResult } from '../../registry/contract.js';
import { shownPath } from '../../system/paths.js';
import { encode, PLAIN_UTF8 } from '../../system/text.js';
import { tellingOfGuess } from './guesses.js';

const written = new WeakSet<Proposal>();

export async function editText(name: string, oldText: string, newText: string, call: CallScope): Promise<ToolResult> {
  const { approved, scope } = call;
  if (approved?.kind === 'edit') {
    const result = await writeApproved(call);
    if (result.action !== 'propose') return result;
  }
  if (oldText === newText) throw new Failure('failed', 'old_text and new_text are the same, so nothing would change.');
  // After a change under an open card, the edit is made afresh, so that the change is kept.
  const file = { ...(await locate(approved?.kind === 'edit' ? approved.path : name, call)), name };
  const found = await loadTextFile(tellingOfGuess(file, scope));
  if (!found && oldText) throw await missingFile(file, scope.signal);
  const after = found ? replaced(file, found.text, { oldText, newText }, call) : newText;
  const before = approved?.kind === 'edit' ? approved.before : found?.text;
  return { action: 'propose', proposal: { kind: 'edit', path: file.named, before, after } };
}

export function replaced(
  file: Pick<Located, 'name' | 'hidden'>,
  text: string,
  edit: Omit<TextEdit, 'path'>,
  { scope }: CallScope,
): string {
  const { oldText, newText, all } = edit;
  if (!oldText && !text) return newText;
  if (!oldText) {
    throw new Failure(
      'failed',
      `old_text is empty. To add to ${file.name}, give a line of it in old_text and new_text.`,
    );
  }
  const sought = restoreForFile(oldText, text, scope.vault);
  if (sought.unresolved[0]) {
    throw new Failure(
      'failed',
      `${sought.unresolved[0]} is a secret whose value is no longer known. Read the file again.`,
    );
  }
  const result = (all ? replaceEvery : replaceOnce)(text, sought.text, newText);
  if ('text' in result && result.text !== text) return result.text;
  if (file.hidden) {
    throw new Failure(
      'failed',
      `${file.name} does not have old_text just once. It ${WHY_HIDDEN[file.hidden]}, so read it first.`,
    );
  }
  if ('text' in result) throw new Failure('failed', `${file.name} has new_text there already.`);
  if (result.places.length > 0) {
    const places = `in more than one place in ${file.name} (line ${[...new Set(result.places)].join(', ')})`;
    throw new Failure('failed', `old_text is ambiguous: it is ${places}. Add a nearby line to both texts.`);
  }
  const near = nearestLines(text, sought.text);
  if (near) scope.vault.learn(text, near.lines.join('\n'));
  const hint = near
    ? `The nearest lines, from line ${near.first}:\n${fence('file', near.lines.join('\n'))}`
    : 'Read the file, and copy the text from it.';
  throw new Failure('failed', `old_text is not in ${file.name}. ${hint}`);
}

export async function proposeContent(name: string, content: string, call: CallScope): Promise<ToolResult> {
  if (name.endsWith('/')) throw new Failure('failed', `${name} names a folder. Name a file in it.`);
  const file = await locate(name, call);
  const before = (await loadTextFile(tellingOfGuess(file, call.scope)))?.text;
  const after = before && !content.includes('\r') ? withLineEndsOf(before, content, usualLineEnd(before)) : content;
  if (after === before && !file.hidden) return { action: 'result', output: `${name} has that text already.` };
  return { action: 'propose', proposal: { kind: 'edit', path: file.named, before, after } };
}

/** Writes only over the very text that the card showed. */
export async function writeApproved(call: CallScope): Promise<ToolResult> {
  const { approved, scope } = call;
  const edits = approved ? editsOf(approved) : [];
  if (!approved || edits.length === 0)
    throw new Failure('failed', 'No edit has been approved, so nothing was written.');
  if (written.has(approved)) throw new Failure('failed', 'The approved edit has been written already.');
  written.add(approved);
  const checkCode = await (await scope.capabilities.code?.(call))?.beforeEdit(edits.map(({ path }) => path));
  const writes = [];
  for (const edit of edits) {
    const located = await locate(edit.path, call);
    const file = { ...located, name: shownPath(edit.path, located.cwd) };
    const found = await loadTextFile(file);
    if (found?.text !== edit.before || file.path !== edit.path) return { action: 'propose', proposal: approved };
    const { text } = restoreForFile(edit.after, edit.before, scope.vault);
    writes.push({ ...file, edit, bytes: encode(text, found?.encoding ?? PLAIN_UTF8) });
  }
  await writeAll(writes);
  const errors = (await checkCode?.()) ?? [];
  const lines = [];
  for (const { edit, ...file } of writes) {
    lines.push(`${edit.before === undefined ? 'Created' : 'Edited'} ${file.name}.`);
    const isTold = errors.some((error) => error.startsWith(`${file.name}:`));
    if (scope.settings.syntax_check && !isTold) lines.push(...(await describeFaults(file, edit, call)));
  }
  return { action: 'result', output: [...lines, ...errors].join('\n') };
}

async function describeFaults(file: Located, edit: FileEdit, { scope }: CallScope): Promise<string[]> {
  const faults = await newSyntaxFaults(file.path, edit, await environmentOf(scope));
  if (faults.length === 0) return [];
  const lines = faults.map(
    ({ line, message }) => `${line ? `line ${line}: ` : ''}${file.hidden ? 'a syntax error' : message}`,
  );
  scope.vault.learn(edit.after, lines.join('\n'));
  scope.emit({ type: 'notice', message: `${file.name} has a new syntax error: ${lines[0]}` });
  return ['It has new syntax errors. Fix them:', ...lines];
}
