import { basename } from 'node:path';

/** Where a command stands on a screen with no marks. */
export interface Surroundings {
  /** What stood before the command on its line. */
  prompt: string;
  /** The lines before the command's own. */
  above: readonly string[];
  isPromptLine(line: string): boolean;
  /** Those that the shell has been in. */
  folders: readonly string[];
  /** Whether the prompt after the output is the one that waits now. */
  isLatest: boolean;
}

/** All that a transient prompt leaves of itself once a line is entered. */
export const COLLAPSED_PROMPT = /^[❯❮] $/;
const MAX_PROMPT_ROW = 1000;
const FRAME_TOP = /^[╭┌┏]/;
const MESSAGE = /^[\w[\]./-]+: |['"`‘]/;

/** Takes the next prompt's upper rows, and the empty one that some themes put before them, off the end of an output. */
export function withoutUpperRows(output: string, around: Surroundings): string {
  const once = withoutUpperRow(output, around);
  const hasThree = once !== output && FRAME_TOP.test(around.above.at(-2) ?? '');
  return hasThree ? once.replace(/(?<=^|\n)[╭┌┏][^\n]*\n$/, '') : once;
}

/**
 * A prompt of two rows leaves its upper one at the end of the output. Such a row also stands above earlier prompts,
 * but so does the last line of a command that was repeated, so it takes the first prompt or three different commands.
 */
function withoutUpperRow(output: string, around: Surroundings): string {
  const last = /[^\n]*(?=\n$)/.exec(output.slice(-MAX_PROMPT_ROW))?.[0] ?? '';
  if (!last.trim()) return output;
  const before = output.slice(0, -last.length - 1);
  const withoutGap = (text: string): string => text.replace(/(?<=^|\n)\n$/, '');
  const showsPlace = (row: string): boolean => FRAME_TOP.test(row) || namesFolder(row, around.folders);
  if (around.isLatest && COLLAPSED_PROMPT.test(around.prompt) && showsPlace(last)) return withoutGap(before);

  const own = around.above.at(-1)?.trimEnd() ?? '';
  // bash draws its prompt straight after output that has no last newline.
  const found = showsPlace(own) ? shapeOf(last).indexOf(shapeOf(own).slice(0, 6)) : 0;
  const start = found > 0 && last[found - 1] !== ' ' ? found : 0;
  const row = last.slice(start);
  const isAlike = (other: string): boolean =>
    shapeOf(other).slice(0, 16) === shapeOf(row).slice(0, 16) || (showsPlace(row) && showsPlace(other));
  if (!standsAboveEach(around, isAlike)) return output;
  if (start > 0) return before + last.slice(0, start);
  return around.above.at(-2)?.trim() ? before : withoutGap(before);
}

function standsAboveEach({ above, isPromptLine }: Surroundings, isAlike: (row: string) => boolean): boolean {
  const holds = (row: number): boolean => isAlike(above[row]?.trimEnd() ?? '');
  const typed = new Set<string>();
  for (let row = above.length - 2; row >= 0 && typed.size < 3; row--) {
    const line = above[row] ?? '';
    if (!isPromptLine(line)) continue;
    if (!holds(row - 1)) return false;
    typed.add(line);
  }
  return holds(above.length - 1);
}

function namesFolder(row: string, folders: readonly string[]): boolean {
  const wordsOf = (text: string): string => ` ${text} `.replace(/[^\p{L}\p{N}~._+@-]+/gu, ' ');
  const names = ['~', ...folders.map((folder) => basename(folder))].map(wordsOf);
  return !MESSAGE.test(row) && names.some((name) => name !== ' ' && wordsOf(row).includes(name));
}

function shapeOf(text: string): string {
  return text.replace(/\d/g, '0');
}
