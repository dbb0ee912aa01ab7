import { existsSync } from 'node:fs';
import { type FileContext, requireExisting } from '../../agent/gate/locate.js';
import { fence } from '../../agent/wording/request.js';
import { WHY_HIDDEN } from '../../command/risk/visibility.js';
import { Failure, messageOf } from '../../core/failure.js';
import { listFolder } from '../../files/listing.js';
import { locatePart, readLocated } from './reading.js';

const MAX_FILES = 10;
const MIN_BYTES = 200;
const CLOSING_MARKS = /[.,;:!?)\]'"`]+$|'s$/;
/** A small model does not believe that it has been given what one of these holds, and runs pdfinfo. */
const NOT_TEXT = /\.(?:pdf|docx|png|jpe?g|webp|gif|tiff?|avif)$/i;
const ANSWER_FROM_IT = 'That is what the file holds. Answer a question about it from there, with no command.';
const FILE_ENDING = /\.[a-z]\w{0,5}$/i;

/** The files, and listings of the folders, as the model gets them. They share the room for one read, and `cut` names those that did not fit. */
export async function attach(
  names: readonly string[],
  where: FileContext,
): Promise<{ content: string; cut: string[] }> {
  if (names.length > MAX_FILES) {
    throw new Failure('usage', `Up to ${MAX_FILES} files can be added at once, and these are ${names.length}.`);
  }
  const [texts, cut]: [string[], string[]] = [[], []];
  let room = where.scope.thread.budget.askedBytes;
  for (const [index, name] of names.entries()) {
    const text = await contentOf(name, Math.floor(room / (names.length - index)), where, () => cut.push(name));
    room -= Buffer.byteLength(text);
    texts.push(fence('file', text, ` path=${JSON.stringify(name)}`));
  }
  return { content: texts.join('\n'), cut };
}

/** An `@` also starts handles and package names, so only a missing name that looks like a file's gets a notice. */
export async function attachMentions(mentions: readonly string[], where: FileContext): Promise<string> {
  const { emit, signal } = where.scope;
  const names = new Set<string>();
  for (const mention of mentions) {
    const name = (await exists(mention, where)) ? mention : mention.replace(CLOSING_MARKS, '');
    if (!name || (!FILE_ENDING.test(name) && !(await exists(name, where)))) continue;
    try {
      await contentOf(name, MIN_BYTES, where);
      names.add(name);
    } catch (error) {
      signal.throwIfAborted();
      emit({ type: 'notice', message: `@${name} was not added. ${messageOf(error)}` });
    }
  }
  const { content, cut } = await attach([...names], where);
  if (cut.length > 0)
    emit({ type: 'notice', message: `Not all of @${cut.join(', @')} fits the model's window, but it can read on.` });
  const isAtHand = cut.length === 0 && [...names].some((name) => NOT_TEXT.test(name));
  return isAtHand ? `${content}\n${ANSWER_FROM_IT}` : content;
}

export async function exists(name: string, where: FileContext): Promise<boolean> {
  return locatePart(name, where).then(
    ({ path }) => existsSync(path),
    () => false,
  );
}

async function contentOf(name: string, room: number, where: FileContext, onCut?: () => void): Promise<string> {
  const { signal, thread } = where.scope;
  const maxBytes = Math.max(MIN_BYTES, room);
  const file = await locatePart(name, where);
  const isFolder = (await requireExisting(file, signal)).isDirectory();
  // Naming it is the user's consent, except for what is private: a pasted text can hold an `@` too.
  const hidden = isFolder ? file.visibility.whyHidden(file.named, 'tree') : file.hidden;
  if (hidden && hidden !== 'outside') {
    const cure =
      hidden === 'copies' ? 'No model may read it.' : 'Ask the model to read it, and a card will ask you first.';
    throw new Failure('failed', `${name} ${WHY_HIDDEN[hidden]}. ${cure}`);
  }
  if (isFolder) {
    return listFolder(file.path, { signal, maxBytes, base: file.cwd, shownAs: name, onCut });
  }
  thread.shown.add(file.path);
  return readLocated(file, {}, maxBytes, where, onCut);
}
