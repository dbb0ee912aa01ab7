import { once } from 'node:events';
import type { ShellFacts } from '../../../core/shell.js';
import { splitPair } from '../sight/processes.js';
import { openFifo } from '../stream/fifo.js';
import type { Turn } from './turn.js';
import type { Widget } from './widget.js';

const PATIENCE_MS = 5000;
const LAST_ITEM = '\0.\0';

/** Has the shell write its exports, aliases and function names into a named pipe. Undefined if it will not. */
export async function askFacts(widget: Widget, turn: Turn): Promise<ShellFacts | undefined> {
  const fifo = await openFifo(turn.prompt.folder, 'read').catch(() => undefined);
  if (!fifo) return undefined;
  let text = '';
  fifo.socket.setEncoding('utf8').on('data', (piece) => {
    text += piece;
  });
  try {
    const { word } = await widget.ask(turn, { action: 'facts', text: fifo.path });
    if (word !== 'done' && word !== 'continuation') return undefined;
    while (!text.endsWith(LAST_ITEM)) await once(fifo.socket, 'data', { signal: AbortSignal.timeout(PATIENCE_MS) });
    return parseFacts(text, turn);
  } catch {
    return undefined;
  } finally {
    fifo.socket.destroy();
    fifo.unlink();
  }
}

/** Each item is a letter for its kind, then its text, then NUL. */
function parseFacts(text: string, { prompt }: Turn): ShellFacts {
  const items = text.split('\0');
  const ofKind = (kind: string): string[] => items.filter((item) => item[0] === kind).map((item) => item.slice(1));
  return {
    program: prompt.program,
    cwd: prompt.cwd,
    environment: Object.fromEntries(ofKind('e').map(splitPair)),
    aliases: new Map(ofKind('a').map(splitPair)),
    functions: new Set(ofKind('f').flatMap((names) => names.split('\n').filter(Boolean))),
  };
}
