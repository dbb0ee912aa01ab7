const UNITS = ['KB', 'MB', 'GB', 'TB'];

export function byteSize(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(bytes) / 3), UNITS.length);
  if (power < 1) return bytes === 1 ? '1 byte' : `${bytes} bytes`;
  return `${(bytes / 1000 ** power).toFixed(1)} ${UNITS[power - 1]}`;
}
