import { linesOfKey } from './private-keys.js';

/** The ways in which a secret can show again: a line at a time, out of its JSON string, or decoded. */
export function formsOf(value: string): string[] {
  if (value.includes('PRIVATE KEY')) return linesOfKey(value);
  const decoded = textInBase64(value)?.trim() ?? '';
  const forms = [value, value.replace(/\\(["\\/])/g, '$1'), decoded.includes('\n') ? '' : decoded];
  return [...new Set(forms.flatMap((form) => form.split('\n').map((line) => line.trim())))].filter(Boolean);
}

export function textInBase64(value: string): string | undefined {
  if (value.length < 8 || value.length % 4 !== 0 || !/^[A-Za-z0-9+/]+={0,2}$/.test(value)) return undefined;
  const text = Buffer.from(value, 'base64').toString();
  return /[^\P{C}\t\r\n]|\ufffd/u.test(text) ? undefined : text;
}
