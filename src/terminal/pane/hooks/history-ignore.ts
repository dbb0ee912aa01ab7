const PIECE = /\\(.)|[?*+@!]\((?:[^()]|\([^()]*\))*\)|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|./gs;
const CLASSES: Readonly<Record<string, string>> = {
  space: '\\s',
  blank: ' \\t',
  digit: '0-9',
  lower: 'a-z',
  upper: 'A-Z',
  alpha: 'a-zA-Z',
  alnum: 'a-zA-Z0-9',
};

/** Whether bash keeps a line out of its history by this HISTIGNORE. `&`, a repeat, makes nothing private. */
export function isIgnored(line: string, histIgnore: string): boolean {
  const patterns = histIgnore.match(/(?:\\.|\[(?:\[:\w+:\]|[^\]])+\]|[^:])+/gs) ?? [];
  const [first = ''] = line.split('\n');
  return patterns.some((pattern) => {
    try {
      // The screen does not show the spaces at a line's end.
      return [first, `${first} `].some((text) => new RegExp(`^(?:${toRegExp(pattern)})$`, 's').test(text));
    } catch {
      return true;
    }
  });
}

/** What has no plain translation matches more, never less. */
function toRegExp(pattern: string, isInGroup = false): string {
  return pattern.replace(PIECE, (piece, escaped: string | undefined) => {
    const [mark = ''] = piece;
    if (piece === '*' || piece.startsWith('!(')) return '.*';
    if (piece === '?') return '.';
    if (piece === '|' && isInGroup) return piece;
    if (escaped !== undefined || piece.length === 1) return (escaped ?? piece).replace(/\W/, '\\$&');
    if (mark !== '[') return `(?:${toRegExp(piece.slice(2, -1), true)})${mark === '@' ? '' : mark}`;
    return piece.replace(/^\[!/, '[^').replace(/\[:(\w+):\]/g, (_, name: string) => CLASSES[name] ?? '\\s\\S');
  });
}
