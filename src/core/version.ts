/** Compares the numbers of two versions, such as `3.3a`, `next-3.8` or `0.12.6-rc1`. */
export function isBefore(version: string, other: string): boolean {
  // Not `localeCompare`, whose first use takes a third as long as Node's start.
  const sortable = (text: string): string =>
    (/\d+(?:\.\d+)*/.exec(text)?.[0] ?? '').replace(/\d+/g, (number) => number.padStart(12, '0'));
  return sortable(version) < sortable(other);
}
