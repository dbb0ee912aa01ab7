import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Failure } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';
import { runProgram } from '../../system/run.js';
import { decode } from '../../system/text.js';

export type EditFile = (path: string) => Promise<void>;

const NOT_FOUND = 127;

/** Runs the user's editor on the controlling terminal, which the caller must have let go of. */
export async function runEditor(path: string, environment: Environment, signal?: AbortSignal): Promise<void> {
  const editor = environment.VISUAL || environment.EDITOR || 'vi';
  const terminal = openSync('/dev/tty', 'r+');
  const heedInterrupts = ignoreInterrupts();
  try {
    // The setting is a command line, such as `code --wait`. The path is an argument, and is never expanded.
    // A shell left in between would take the signals that are meant for the editor.
    const args = ['-c', `exec /usr/bin/env ${editor} "$1"`, 'sh', resolve(path)];
    const { status, fault } = await runProgram('/bin/sh', args, {
      environment,
      stdio: [terminal, terminal, terminal],
      signal,
    });
    signal?.throwIfAborted();
    if (status === NOT_FOUND) {
      throw new Failure('failed', `The editor \`${editor}\` was not found. Set VISUAL or EDITOR to one that you have.`);
    }
    if (status !== 0)
      throw new Failure('failed', `The editor \`${editor}\` ended with ${fault ?? `status ${status}`}.`);
  } finally {
    heedInterrupts();
    closeSync(terminal);
  }
}

/** Edits a text by way of a file that only the user can read, and that is gone afterwards. */
export async function editText(text: string, editFile: EditFile): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'panemate-'));
  const path = join(folder, 'text.txt');
  try {
    writeFileSync(path, text, { mode: 0o600 });
    await editFile(path);
    const saved = decode(readFileSync(path))?.text ?? '';
    // An editor of Windows, under WSL, may have changed the line ends.
    const edited = text.includes('\r') ? saved : saved.replaceAll('\r\n', '\n');
    // Most editors end the last line, asked or not.
    return text.endsWith('\n') ? edited : edited.replace(/\r?\n$/, '');
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The terminal sends Ctrl-C to this process too, although it is meant for the editor. */
function ignoreInterrupts(): () => void {
  const listeners = process.rawListeners('SIGINT') as NodeJS.SignalsListener[];
  const ignore = (): void => {};
  process.on('SIGINT', ignore);
  for (const listener of listeners) process.off('SIGINT', listener);
  return () => {
    for (const listener of listeners) process.on('SIGINT', listener);
    process.off('SIGINT', ignore);
  };
}
