import { findOutput, type OldOutput } from './old-output.js';

const CARD_HEAD = /^ (?:read|change|danger) · /;
const CARD_ROW = /^(?: {3}| \W )/;

/** What a repair printed. It is recorded by its own text, but on the screen it stands below `fix` and its card. */
export function findRepairOutput(
  lines: readonly string[],
  repair: string,
  laterPrompts: number,
  folders: readonly string[],
): OldOutput | undefined {
  const shown = findOutput(lines, 'fix', laterPrompts, true, folders);
  const rows = shown?.output.split('\n') ?? [];
  const head = rows.findLastIndex((row) => CARD_HEAD.test(row));
  const end = rows.findIndex((row, index) => index > head && !CARD_ROW.test(row));
  const squeeze = (text: string): string => text.replace(/\s+/g, '');
  const isItsCard = head >= 0 && squeeze(rows.slice(head, end).join('')).includes(squeeze(repair).slice(0, 40));
  return shown && isItsCard ? { ...shown, output: rows.slice(end).join('\n') } : undefined;
}
