import { lookAt } from '../observe/observation.js';
import type { PaneStream } from '../stream/pane-stream.js';

/** To the end of the line, then erase it: anything left there would become part of the command. */
export const CLEAR_LINE = '\x05\x15';
export const PATIENCE_MS = 10_000;
/** An editor may draw less than it was given. */
const ECHO_PAUSE_MS = 300;

export interface TypingTerms {
  /** The process that leads to the far shell. */
  relay: number;
  isPaste?: boolean;
  /** Asked last of all. Gives the reason not to go on. */
  objection?(): string | undefined;
}

/**
 * Types a line, and presses Enter only once the far side has echoed it and the relay still has the keyboard. So a
 * connection that drops leaves nothing to run on this machine. Resolves to the reason why it was not entered.
 */
export async function enterLine(stream: PaneStream, line: string, terms: TypingTerms): Promise<string | undefined> {
  const { relay, isPaste, objection } = terms;
  let echoed = 0;
  const stopListening = stream.listen({
    bytes(chunk): void {
      echoed += inkOf(chunk);
    },
  });
  try {
    await stream.pane.type(CLEAR_LINE + (isPaste ? `\x1b[200~${line}\x1b[201~` : line));
    await stream.until(() => echoed > 0, PATIENCE_MS);
    const wanted = inkOf(Buffer.from(line));
    for (let before = 0; echoed > before && echoed < wanted; ) {
      before = echoed;
      await stream.until(() => echoed >= wanted, ECHO_PAUSE_MS);
    }
  } finally {
    stopListening();
  }
  const isThere = (await lookAt(stream.pane))?.job[0]?.pid === relay;
  const reason = !isThere ? 'the connection has ended' : echoed === 0 ? 'the far side does not answer' : objection?.();
  await stream.pane.type(reason ? CLEAR_LINE : '\r').catch(() => {});
  return reason;
}

/** Makes a line of panemate's own erase itself from the screen. Its leading space keeps it out of most histories. */
export function vanishing(line: string, prompt: string, columns: number): string {
  // Rows are deleted, since tmux moves a screen that is cleared from its top into the scrollback.
  const withEraser = (rows: number): string => {
    const count = String(rows).padStart(3, '0');
    return String.raw` printf '\033[${count}A\033[${count}M';${line}`;
  };
  const width = [...prompt].length + withEraser(0).length;
  // Editors differ on where the cursor stands when a row is just full.
  const padding = (width + 1) % columns < 3 ? '   ' : '';
  return withEraser(Math.ceil((width + padding.length) / columns)) + padding;
}

function inkOf(bytes: Buffer): number {
  return bytes.reduce((count, byte) => count + Number(byte > 0x20), 0);
}
