import { withoutTypedAhead } from '../observe/private-lines.js';
import { PROMPT_SIGNS } from '../observe/prompts.js';
import { COLLAPSED_PROMPT, withoutUpperRows } from './upper-rows.js';

export interface OldOutput {
  /** What stood before the command on its line. */
  prompt: string;
  output: string;
  isWhole: boolean;
}

interface Typed {
  prompt: string;
  /** The lines before the command's own. */
  above: string[];
  /** The lines after the command. */
  below: string[];
}

/** Where a prompt begins in a line, or -1. */
type PromptFinder = (line: string) => number;

const CLEARS = /^\s*(?:clear|reset|tput (?:clear|reset))\s*(?:;|&&)/;
/** Of a longer output, the start may have left the scrollback. */
const MAX_WHOLE_ROWS = 1000;
const MAX_CANDIDATES = 40;
/** What ble.sh says after a command. */
const EDITOR_NOTES = /(?:\[ble: (?:EOF|exit \d+|elapsed [^\]]*)\][^\n]*\n)+$/;
/** Enough to know a command by. */
const KEY_LENGTH = 12;

/**
 * Finds what a command printed in a screen that has no marks. The command's text can also stand in output, and output
 * can look like a prompt, so a reading counts as whole only if it finds as many later prompts as the shell has drawn.
 * If one of those took a private command (`hidesLater`), nothing less will do.
 */
export function findOutput(
  lines: readonly string[],
  command: string,
  laterPrompts: number,
  hidesLater: boolean,
  folders: readonly string[] = [],
): OldOutput | undefined {
  let guess: OldOutput | undefined;
  for (const { prompt, above, below } of whereTyped(lines, command)) {
    for (const finder of promptFinders(prompt, below)) {
      const count = below.filter((line) => finder(line) >= 0).length;
      const nextLine = below.find((line) => finder(line) >= 0);
      if (count === laterPrompts) {
        const isPromptLine = (line: string): boolean => finder(line) >= 0;
        const around = { prompt, above, isPromptLine, folders, isLatest: count === 1 };
        const output = withoutUpperRows(outputBefore(below, finder), around).replace(EDITOR_NOTES, '');
        return { prompt, output: withoutTypedAhead(output, nextLine ?? ''), isWhole: true };
      }
      if (count > 0 && !hidesLater) guess ??= { prompt, output: outputBefore(below, finder), isWhole: false };
    }
  }
  return guess ?? (hidesLater || !CLEARS.test(command) ? undefined : sinceClearing(lines, laterPrompts));
}

/** A command that cleared the screen has wiped its own line, so the last prompt is what tells a prompt's look. */
function sinceClearing(lines: readonly string[], laterPrompts: number): OldOutput | undefined {
  const last = lines.findLast((line) => line.trim()) ?? '';
  const prompt = new RegExp(`^.*?[${PROMPT_SIGNS}] `, 'u').exec(`${last} `)?.[0];
  if (!prompt) return undefined;
  for (const finder of promptFinders(prompt, lines)) {
    const prompts = lines.filter((line) => finder(line) >= 0);
    // With more, the screen still holds what came before the command.
    if (prompts.length > laterPrompts) break;
    if (prompts.length < laterPrompts) continue;
    const output = withoutTypedAhead(outputBefore(lines, finder), prompts[0] ?? '');
    return { prompt, output, isWhole: lines.length < MAX_WHOLE_ROWS };
  }
  return undefined;
}

/** What a command that still runs has printed. */
export function findOutputSoFar(lines: readonly string[], command: string): Omit<OldOutput, 'isWhole'> | undefined {
  const endsAsPrompt = new RegExp(`[${PROMPT_SIGNS}] *$|^[^ -~]`, 'u');
  for (const { prompt, below } of whereTyped(lines, command)) {
    if (endsAsPrompt.test(prompt)) return { prompt, output: below.map((line) => `${line.trimEnd()}\n`).join('') };
  }
  return undefined;
}

/** From the bottom up. Line editors wrap and indent as they please, so spaces and line ends do not count. */
function* whereTyped(lines: readonly string[], command: string): Generator<Typed> {
  const key = (command.split('\n')[0] ?? '').trim().slice(0, KEY_LENGTH);
  let left = MAX_CANDIDATES;
  for (let row = lines.length - 1; row >= 0 && left > 0 && key; row--) {
    const line = lines[row] ?? '';
    for (let column = line.indexOf(key, 1); column > 0; column = line.indexOf(key, column + 1)) {
      const prompt = line.slice(0, column);
      const lastRow = /\S/.test(prompt) && !/\w$/.test(prompt) ? rowWhereEnds(lines, row, column, command) : -1;
      if (lastRow < 0) continue;
      left--;
      yield { prompt, above: lines.slice(0, row), below: lines.slice(lastRow + 1) };
    }
  }
}

function rowWhereEnds(lines: readonly string[], first: number, column: number, command: string): number {
  let rest = squeeze(command);
  for (let row = first; row < lines.length; row++) {
    const whole = (lines[row] ?? '').slice(row === first ? column : 0);
    // The row may also hold a prompt on the right, or one for a continuation.
    const readings = [whole, whole.replace(/ {3,}\S+(?: {1,2}\S+)* *$/, ''), whole.replace(/^[a-z ]*> /, '')];
    const part = readings.map(squeeze).find((reading) => rest.startsWith(reading));
    if (part === undefined) return -1;
    rest = rest.slice(part.length);
    if (rest === '') return row;
  }
  return -1;
}

/** From the strictest reading to the loosest: a prompt changes with the folder, the time and the last status. */
function promptFinders(prompt: string, lines: readonly string[]): PromptFinder[] {
  const text = prompt.trimEnd();
  const sign = [...text].at(-1) ?? '';
  const head = shapeOf(text).slice(0, /^[ -~]/.test(text) ? 3 : 1);
  const last = lines.findLast((line) => line.trim());
  const hasSign = (line: string): boolean => `${line} `.includes(`${sign} `);
  return [
    (line) => (`${line} `.startsWith(prompt) ? 0 : -1),
    // bash draws its prompt straight after output that has no last newline.
    (line) => `${line} `.indexOf(prompt),
    (line) => (shapeOf(line).startsWith(head) && (head.length === 1 || hasSign(line)) ? 0 : -1),
    (line) => (PROMPT_SIGNS.includes(sign) && hasSign(line) ? 0 : -1),
    // The prompt that waits may look nothing like those that have collapsed.
    (line) => (COLLAPSED_PROMPT.test(prompt) && (`${line} `.startsWith(prompt) || line === last) ? 0 : -1),
  ];
}

function outputBefore(below: readonly string[], finder: PromptFinder): string {
  let output = '';
  for (const line of below) {
    const column = finder(line);
    if (column >= 0)
      return (
        output +
        line
          .slice(0, column)
          .replace(/[%#⏎] {2,}$/, '')
          .trimEnd()
      );
    output += `${line.trimEnd()}\n`;
  }
  return output;
}

function shapeOf(text: string): string {
  return text.slice(0, 16).replace(/\d/g, '0');
}

function squeeze(text: string): string {
  return text.replace(/\s+/g, '');
}
