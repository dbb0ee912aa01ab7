import xterm, { type IBuffer } from '@xterm/headless';

/** How far up a progress display can reach. */
const ROWS = 100;
/** Rows are read and dropped after each slice, since a row costs 12 bytes a column. */
const SLICE = 512;
const CLEAR_SCROLLBACK = '\x1b[3J';
/** The emulator would turn a tab into spaces, so a private-use character holds its place. */
const TAB = '\uf8f0';
const MAX_CHARACTERS = 1024 * 1024;

/** Plays text with cursor movement on a screen, and returns its lines with the wrapped ones joined. */
export async function emulate(text: string, columns: number): Promise<string> {
  const terminal = new xterm.Terminal({
    cols: Math.min(Math.max(Math.floor(columns) || 80, 2), 1000),
    rows: ROWS,
    scrollback: SLICE * 2,
    convertEol: true,
    allowProposedApi: true,
    logLevel: 'off',
  });
  let seen = '';
  const drain = (rowCount: number): void => {
    if (seen.length < MAX_CHARACTERS) seen += readRows(terminal.buffer.active, rowCount);
  };
  for (const slice of slices(text.replaceAll('\t', TAB))) {
    terminal.write(slice, () => drain(terminal.buffer.active.baseY));
    terminal.write(CLEAR_SCROLLBACK);
  }
  await new Promise<void>((resolve) => terminal.write('', resolve));
  seen += readRows(terminal.buffer.active, ROWS);
  terminal.dispose();
  const lines = seen.split('\n').map((line) => line.trimEnd().replaceAll(TAB, '\t'));
  while (lines.at(-1) === '') lines.pop();
  return lines.join('\n') + (lines.length > 0 && text.endsWith('\n') ? '\n' : '');
}

/** Pieces that end inside no sequence and no surrogate pair. */
function* slices(text: string): Generator<string> {
  let start = 0;
  while (start < text.length) {
    let end = Math.min(start + SLICE, text.length);
    const lastEscape = text.slice(start, end).lastIndexOf('\x1b');
    if (lastEscape > 0 && end < text.length) end = start + lastEscape;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    yield text.slice(start, end);
    start = end;
  }
}

function readRows(buffer: IBuffer, count: number): string {
  let text = '';
  for (let row = 0; row < count; row++) {
    text += buffer.getLine(row)?.translateToString(true) ?? '';
    if (!buffer.getLine(row + 1)?.isWrapped) text += '\n';
  }
  return text;
}
