import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isFields, parseJson } from '../stream/json-value.js';
import { withLock } from '../system/lock.js';
import { writeWhole } from '../system/write-file.js';
import { appendLine, linesOf } from './json-lines.js';

const VERSION = 1;
const NAME = 'typed.jsonl';
/** Past this, the older half goes. */
const MAX_FILE_BYTES = 512 * 1024;

/** A request or a /command, as it was typed in a pane. */
export interface TypedLine {
  time: string;
  conversation: string;
  text: string;
}

/** The oldest first. A damaged line is passed over. */
export function loadTypedLines(stateFolder: string): TypedLine[] {
  const path = join(stateFolder, NAME);
  const isSound = (line: unknown): line is TypedLine =>
    isFields(line) && [line.time, line.conversation, line.text].every((field) => typeof field === 'string');
  return existsSync(path) ? [...linesOf(path)].map((text): unknown => parseJson(text)).filter(isSound) : [];
}

/** Its text must be free of secrets already. */
export function saveTypedLine(stateFolder: string, line: TypedLine): Promise<void> {
  const path = join(stateFolder, NAME);
  return withLock(stateFolder, NAME, () => {
    appendLine(path, { version: VERSION, ...line }, String);
    if (statSync(path).size > MAX_FILE_BYTES) return keepOnly(stateFolder, (_, at, all) => at >= all.length / 2);
  });
}

export function removeTypedLines(stateFolder: string, isDoomed: (conversation: string) => boolean): Promise<void> {
  return withLock(stateFolder, NAME, () => keepOnly(stateFolder, ({ conversation }) => !isDoomed(conversation)));
}

async function keepOnly(
  stateFolder: string,
  isKept: (line: TypedLine, at: number, all: TypedLine[]) => boolean,
): Promise<void> {
  const path = join(stateFolder, NAME);
  const kept = loadTypedLines(stateFolder).filter(isKept);
  if (kept.length === 0) rmSync(path, { force: true });
  else await writeWhole(path, kept.map((line) => `${JSON.stringify(line)}\n`).join(''), { isPrivate: true });
}
