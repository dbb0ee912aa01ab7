import { shippedFile } from '../config/paths.js';
import type { Environment } from '../core/shell.js';
import { findProgram } from '../system/programs.js';

/** The words of a command that prints a document as text, or a table as CSV, in a shell with that environment. */
export function printCommand(file: string, inner: string, environment: Environment): string[] {
  const program = findProgram('panemate', environment)
    ? ['panemate']
    : [process.execPath, shippedFile('bin/panemate.js')];
  const operands = inner ? [file, inner] : [file];
  return [...program, 'read', ...(operands.some((word) => word.startsWith('-')) ? ['--'] : []), ...operands];
}
