// Files in the sandbox by which it sees what a command tries: to read its input, to start an editor, to hide errors.
import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { statsAt, textAt } from '../system/names.js';
import type { Job } from './attempt.js';

export const SILENCED_VARIABLE = 'PANEMATE_SILENCED';

const EDITOR_VARIABLES = ['EDITOR', 'VISUAL', 'GIT_EDITOR', 'GIT_SEQUENCE_EDITOR'];
const MAX_SILENCED_BYTES = 16 * 1024 * 1024;

export function makeProbes(folder: string): void {
  mkdirSync(folder);
  for (const [name, text] of Object.entries({ silenced: '', input: '', editor: '#!/bin/sh\nexit 1\n' })) {
    writeFileSync(`${folder}/${name}`, text, { mode: 0o700 });
    utimesSync(`${folder}/${name}`, 0, 0);
  }
}

/** `folder` is where the command sees them. */
export function probeVariables(folder: string): Record<string, string> {
  const editors = EDITOR_VARIABLES.map((name) => [name, `${folder}/editor`]);
  // npm names its log by the time, so the real run would never write the same one.
  return { ...Object.fromEntries(editors), [SILENCED_VARIABLE]: `${folder}/silenced`, npm_config_logs_dir: folder };
}

export const inputOf = ({ needsEmptyInput }: Pick<Job, 'needsEmptyInput'>, folder: string): string =>
  needsEmptyInput ? '/dev/null' : `${folder}/input`;

export function readProbes(folder: string): { silenced: string; askedPerson: boolean } {
  // The command may have put a link in its place.
  const isFile = statsAt(`${folder}/silenced`)?.isFile();
  return {
    silenced: isFile ? textAt(`${folder}/silenced`, MAX_SILENCED_BYTES) : '',
    askedPerson: ['input', 'editor'].some((name) => statsAt(`${folder}/${name}`)?.atimeMs !== 0),
  };
}
