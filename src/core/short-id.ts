/** Eight hex digits, for a name that need not be secret. node:crypto takes milliseconds to load. */
export function shortId(): string {
  return Math.floor(Math.random() * 2 ** 32)
    .toString(16)
    .padStart(8, '0');
}
