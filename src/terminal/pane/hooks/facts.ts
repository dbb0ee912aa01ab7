import { once } from 'node:events';
import type { ShellFacts } from '../../../core/shell.js';
import { ShellDescription } from '../../shell-description.js';
import { openFifo } from '../stream/fifo.js';
import type { PromptCycle } from './prompt-cycle.js';
import { restoreFolder } from './records.js';
import type { Widget } from './widget.js';

const PATIENCE_MS = 5000;
const LAST_ITEM = '\0.\0';

/** Has the shell write its exports, aliases and function names into a named pipe. Undefined if it will not. */
export async function askFacts(widget: Widget, turn: PromptCycle): Promise<ShellFacts | undefined> {
  if (!restoreFolder(turn.prompt.folder)) return undefined;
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

function parseFacts(text: string, { prompt: { program, cwd } }: PromptCycle): ShellFacts {
  const described = new ShellDescription(text);
  return { program, cwd, environment: Object.fromEntries(described.pairs('e')), ...described.unexported() };
}
