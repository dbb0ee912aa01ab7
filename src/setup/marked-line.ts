import { appendFileSync, lstatSync, mkdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf, Failure, messageOf } from '../core/failure.js';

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

/** Files are changed in place, so links, hard or symbolic, and modes stay. */
export function putMarkedLine(path: string, line: string): void {
  const text = readBytes(path);
  const marked = `${asBytes(line)} ${MARK}`;
  changing(path, () => {
    if (text !== undefined && MARKED_LINE.test(text)) {
      return overwrite(
        path,
        text.replace(MARKED_LINE, (_all, _old, note = '') => `${marked}${note}\n`),
      );
    }
    mkdirSync(dirname(path), { recursive: true });
    const lacksBreak = Boolean(text) && !text?.endsWith('\n');
    const note = text === undefined ? WITH_FILE : lacksBreak ? WITH_BREAK : '';
    appendFileSync(path, `${lacksBreak ? '\n' : ''}${marked}${note}\n`, 'latin1');
  });
}

/** Tells whether there was one. */
export function removeMarkedLine(path: string): boolean {
  const text = readBytes(path);
  const found = MARKED_LINE.exec(text ?? '');
  if (text === undefined || !found) return false;
  const [before, after] = [text.slice(0, found.index), text.slice(found.index + found[0].length)];
  const rest = (found[2] === WITH_BREAK && !after ? before.slice(0, -1) : before) + after;
  const isOurFile = found[2] === WITH_FILE && !rest && !lstatSync(path).isSymbolicLink();
  changing(path, () => (isOurFile ? rmSync(path) : overwrite(path, rest)));
  removeMarkedLine(path);
  return true;
}

/** Without emptying the file first, which a full disk could make final. */
function overwrite(path: string, bytes: string): void {
  writeFileSync(path, bytes, { encoding: 'latin1', flag: 'r+' });
  truncateSync(path, bytes.length);
}

function changing(path: string, change: () => void): void {
  try {
    change();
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
