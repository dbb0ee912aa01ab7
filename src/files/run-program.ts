import { execFile } from 'node:child_process';
import type { Environment } from '../core/shell.js';
import { trustedPath } from '../system/programs.js';

export interface ProgramRun {
  environment: Environment;
  /** A folder of the project that the work is for. */
  folder?: string;
  timeoutMs: number;
  input?: string;
  signal?: AbortSignal;
}

/** Runs it away from the project and the user's variables. Undefined when it does not start, or does not end. */
export function runProgram(
  file: string,
  args: string[],
  { environment, folder, timeoutMs, input, signal }: ProgramRun,
): Promise<{ status: number; stdout: string; stderr: string } | undefined> {
  const env = { HOME: environment.HOME, PATH: trustedPath(environment, folder), LC_CTYPE: 'C.UTF-8' };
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
