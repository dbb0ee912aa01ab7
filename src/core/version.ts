/** Compares the numbers of two versions, such as `3.3a`, `next-3.8` or `0.12.6-rc1`. */
export function isBefore(version: string, other: string): boolean {
  const numbers = (text: string): string => /\d+(?:\.\d+)*/.exec(text)?.[0] ?? '';
  return numbers(version).localeCompare(numbers(other), 'en', { numeric: true }) < 0;
}
