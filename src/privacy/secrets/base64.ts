export function textInBase64(value: string): string | undefined {
  if (value.length < 8 || value.length % 4 !== 0 || !/^[A-Za-z0-9+/]+={0,2}$/.test(value)) return undefined;
  const text = Buffer.from(value, 'base64').toString();
  return /[^\P{C}\t\r\n]|\ufffd/u.test(text) ? undefined : text;
}
