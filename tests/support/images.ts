const STARTS = { 'image/png': 'iVBORw0KGgo', 'image/jpeg': '/9j/' };

/** What a vendor would hold against a picture in base64. Ollama's protocol names no type. */
export function faultInImage(data, type) {
  if (typeof data !== 'string' || Buffer.from(data, 'base64').toString('base64') !== data) return 'illegal base64 data';
  if (data.length > 5 * 2 ** 20) return 'The picture exceeds 5 MB.';
  const actual = Object.keys(STARTS).find((name) => data.startsWith(STARTS[name]));
  if (!actual || (type ?? actual) !== actual) return `The data does not match the media type ${type}.`;
}

/** The pictures in a request's body, of any protocol, as bytes. */
export const imagesIn = (body) =>
  (JSON.stringify(body).match(/(?<=["|,])(?:iVBORw0KGgo|\/9j\/)[\w+/]+=*/g) ?? []).map((data) =>
    Buffer.from(data, 'base64'),
  );

/** A picture of one colour, as a chain of sharp's. */
export async function painted(width, height, background = 'red') {
  return (await import('sharp')).default({ create: { width, height, channels: 4, background } });
}

/** A PNG of a dark terminal with these lines. */
export async function screenshot(...lines) {
  const rows = lines.map((line, row) => `<text x="10" y="${26 + row * 22}">${line}</text>`).join('');
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="640" height="${20 + lines.length * 22}" fill="#ddd" font-size="15" font-family="DejaVu Sans Mono, Menlo, monospace"><rect width="100%" height="100%" fill="#1e1e1e"/>${rows}</svg>`;
  return (await import('sharp')).default(Buffer.from(svg)).png().toBuffer();
}
