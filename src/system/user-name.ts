import { userInfo } from 'node:os';

/** Undefined under a uid that has no name, as in some containers. */
export function userName(): string | undefined {
  try {
    return userInfo().username;
  } catch {
    return undefined;
  }
}
