import { lstatSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { codeOf, Failure, messageOf } from '../core/failure.js';
import { writeWhole } from '../system/write-file.js';

const MARK = '# added by panemate setup';
/** The mark tells what else came with the line, so that taking it back leaves the file as it was. */
const WITH_FILE = ', with this file';
const WITH_BREAK = ', with the line break above';
const MARKED_LINE = new RegExp(`^(.*) ${MARK}(${WITH_FILE}|${WITH_BREAK})?[ \\t]*(?:\\r?\\n|$)`, 'm');
const OWN_LINE =
  /^[^#\n]*(?:panemate(?:\.js)?['"]? init |shell\/panemate\.(?:bash|zsh|fish)|panemate[^\n]*\/tmux\.conf)/m;

/** `outdated`: the marked line names another install or Node. `own`: the user has written a line themselves. */
export type LineState = 'absent' | 'present' | 'outdated' | 'own';

export function stateOfLine(path: string, line: string): LineState {
  const text = readBytes(path) ?? '';
  const marked = MARKED_LINE.exec(text);
  if (marked) return marked[1] === asBytes(line) ? 'present' : 'outdated';
  return OWN_LINE.test(text) ? 'own' : 'absent';
}

export async function putMarkedLine(path: string, line: string): Promise<void> {
  const text = readBytes(path);
  if (text?.startsWith('\xff\xfe') || text?.startsWith('\xfe\xff') || text?.slice(0, 2).includes('\0'))
    throw new Failure('failed', `${path} is in UTF-16, which no shell or tmux reads. Save it as UTF-8.`);
  const marked = `${asBytes(line)} ${MARK}`;
  if (text !== undefined && MARKED_LINE.test(text)) {
    return change(
      path,
      text.replace(MARKED_LINE, (_all, _old, note = '') => `${marked}${note}\n`),
    );
  }
  const lacksBreak = Boolean(text) && !text?.endsWith('\n');
  const note = text === undefined ? WITH_FILE : lacksBreak ? WITH_BREAK : '';
  return change(path, `${text ?? ''}${lacksBreak ? '\n' : ''}${marked}${note}\n`);
}

/** Tells whether there was one. */
export async function removeMarkedLine(path: string): Promise<boolean> {
  const text = readBytes(path);
  const found = MARKED_LINE.exec(text ?? '');
  if (text === undefined || !found) return false;
  const [before, after] = [text.slice(0, found.index), text.slice(found.index + found[0].length)];
  const rest = (found[2] === WITH_BREAK && !after ? before.slice(0, -1) : before) + after;
  const isOurFile = found[2] === WITH_FILE && !rest && !lstatSync(path).isSymbolicLink();
  await change(path, isOurFile ? undefined : rest);
  await removeMarkedLine(path);
  return true;
}

/** With no bytes, it removes the file. */
async function change(path: string, bytes: string | undefined): Promise<void> {
  try {
    await (bytes === undefined ? rm(path) : writeWhole(path, Buffer.from(bytes, 'latin1')));
  } catch (error) {
    throw new Failure('failed', `Cannot write ${path} (${causeOf(error)}).`);
  }
}

/** One character a byte, so that any encoding comes through whole. */
function readBytes(path: string): string | undefined {
  try {
    return readFileSync(path, 'latin1');
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw new Failure('failed', `Cannot read ${path} (${causeOf(error)}).`);
  }
}

/** Node says "EACCES: permission denied, open '/path'". */
function causeOf(error: unknown): string {
  return /^E[A-Z]+: ([^,]+)/.exec(messageOf(error))?.[1] ?? messageOf(error);
}

function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}
