import { codeOf, Failure, messageOf } from '../../core/failure.js';

/** With a `warning` panemate works, but not at its best. */
export type Finding = { status: 'ok'; detail: string } | { status: 'warning' | 'failed'; detail: string; cure: string };

export type Check = { name: string } & Finding;

export const ok = (detail: string): Finding => ({ status: 'ok', detail });
export const warning = (detail: string, cure: string): Finding => ({ status: 'warning', detail, cure });
export const failed = (detail: string, cure: string): Finding => ({ status: 'failed', detail, cure });

export async function check(name: string, look: () => Finding | Promise<Finding>): Promise<Check> {
  try {
    return { name, ...(await look()) };
  } catch (error) {
    return { name, ...findingOf(error) };
  }
}

/** A failure's message gives the cause in its first sentence, and then the cure. */
export function findingOf(error: unknown): Finding {
  if (!(error instanceof Failure) && !codeOf(error)) throw error;
  const [, cause = messageOf(error), cure = 'Put that right, and run `panemate doctor` again.'] =
    /^(.*?\.) ([A-Z`].*)$/s.exec(messageOf(error)) ?? [];
  return failed(cause, cure);
}
