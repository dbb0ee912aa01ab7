import { codeOf, Failure, messageOf } from '../../core/failure.js';

/** With a `warning` panemate works, but not at its best. */
export type CheckResult =
  { status: 'ok'; detail: string } | { status: 'warning' | 'failed'; detail: string; cure: string };

export type Check = { name: string } & CheckResult;

export const ok = (detail: string): CheckResult => ({ status: 'ok', detail });
export const warning = (detail: string, cure: string): CheckResult => ({ status: 'warning', detail, cure });
export const failed = (detail: string, cure: string): CheckResult => ({ status: 'failed', detail, cure });

export async function check(name: string, look: () => CheckResult | Promise<CheckResult>): Promise<Check> {
  try {
    return { name, ...(await look()) };
  } catch (error) {
    return { name, ...findingOf(error) };
  }
}

export function findingOf(error: unknown): CheckResult {
  const anyCure = 'Put that right, and run `panemate doctor` again.';
  if (error instanceof Failure) return failed(error.problem, error.cure ?? anyCure);
  if (!codeOf(error)) throw error;
  return failed(messageOf(error), anyCure);
}
