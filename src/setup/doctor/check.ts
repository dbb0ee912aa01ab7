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

/** A failure's message gives the cause in its first sentence, and then the cure. */
export function findingOf(error: unknown): CheckResult {
  if (!(error instanceof Failure) && !codeOf(error)) throw error;
  const [, cause = messageOf(error), cure = 'Put that right, and run `panemate doctor` again.'] =
    /^(.*?\.) ([A-Z`].*)$/s.exec(messageOf(error)) ?? [];
  return failed(cause, cure);
}
