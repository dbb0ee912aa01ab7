// biome-ignore-all lint/suspicious/noControlCharactersInRegex: terminal sequences are made of control characters
import { withoutBinary } from './binary.js';

/** Strings (titles, links, images), CSI sequences, then short escapes. The last may be unfinished. */
const SEQUENCE =
  /\x1b(?:[\]PX^_k][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\[[0-?]*[ -/]*(?:[@-~]|$)|[ -/]*(?:[0-~]|$))|[\x01-\x07\x0e-\x1f\x7f-\x9f]/g;
/** Sequences that move the cursor or the text. */
const MOVES = /^\x1b(?:\[[\d;]*[@A-HLMPSTXZ`abdefrsu]|\[[012]?J|[78DEMc])$/;
const ERASES_IN_LINE = /^\x1b\[[012]?K$/;

/** Terminal output as a person saw it. The emulator is loaded only where something was overwritten. */
export async function renderText(raw: string, columns: number): Promise<string> {
  const text = withoutBinary(raw)
    .replace(SEQUENCE, keepIfItDraws)
    .replaceAll('\0', '^@')
    .replace(/[\v\f]/g, '\n')
    .replace(/\r+/g, '\r')
    .replace(/\r(?=\n|$)|(?<=^|\n)\r/g, '');
  // At the end of a line, where grep and gcc put it, this erases nothing.
  const plain = text.replace(/\x1b\[0?K/g, '');
  if (!/[\x1b\r\x08]/.test(plain)) return plain;
  const { emulate } = await import('./emulator.js');
  return emulate(text, columns);
}

/** The last state of a line that stands alone. */
export function renderLine(raw: string): string {
  const states = raw.replace(SEQUENCE, '').replace(/[\0\x08\v\f]/g, '');
  return states.split('\r').findLast((state) => state !== '') ?? '';
}

function keepIfItDraws(sequence: string): string {
  // The emulator would loop for as long as a count says.
  return MOVES.test(sequence) || ERASES_IN_LINE.test(sequence) ? sequence.replace(/\d{4,}/g, '999') : '';
}
