import { execFile } from 'node:child_process';
import { delimiter, isAbsolute } from 'node:path';
import { findExecutable } from '../command/preflight/executables.js';
import type { Environment } from '../core/shell.js';

export interface ProgramRun {
  environment: Environment;
  timeoutMs: number;
  input?: string;
  signal?: AbortSignal;
}

/** Never from a relative folder of the PATH, where a project could supply its own. */
export function installedProgram(name: string, { PATH = '' }: Environment): string | undefined {
  return findExecutable(name, PATH.split(delimiter).filter(isAbsolute));
}

/** Runs it away from the project and the user's variables. Undefined when it does not start, or does not end. */
export function runProgram(
  file: string,
  args: string[],
  { environment: { HOME, PATH }, timeoutMs, input, signal }: ProgramRun,
): Promise<{ status: number; stdout: string; stderr: string } | undefined> {
  const env = { HOME, PATH, LC_CTYPE: 'C.UTF-8' };
  const options = { env, cwd: '/', signal, timeout: timeoutMs, killSignal: 'SIGKILL', maxBuffer: 2 ** 25 } as const;
  return new Promise((resolve) => {
    const child = execFile(file, args, options, (error, stdout, stderr) => {
      const status = error ? error.code : 0;
      resolve(typeof status === 'number' ? { status, stdout, stderr } : undefined);
    });
    // A checker stops reading at the first error.
    child.stdin?.on('error', () => {}).end(input);
  });
}
