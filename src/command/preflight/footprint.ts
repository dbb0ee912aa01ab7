import type { Place, ShellFacts } from '../../core/shell.js';
import { shown } from './finding.js';
import { type ChangeKind, type ShellChange, shellUseOf } from './shell-changes.js';
import { whyUnfinished } from './unfinished.js';

/** How a command is kept from leaving the user's shell or REPL changed, or else what its card must say. */
export interface Footprint {
  /** Makes the text that the shell gets. */
  enclose(command: string): string;
  notes: string[];
  /** What stays behind. Only the user may approve that. */
  warnings: string[];
  /** For the model, when it could do the same and leave nothing. */
  faults: string[];
}

const NONE: Footprint = { enclose: (command) => command, notes: [], warnings: [], faults: [] };
/** The hooks' function that runs a line in a subshell, and then takes over its folder and exports. */
const APART = '__panemate_apart';
const MAX_NAMED = 3;

const EFFECTS: Record<ChangeKind, string> = {
  errexit: 'stays on in your shell, which then closes when a command fails',
  exit: 'closes your shell',
  exec: 'replaces your shell',
  setting: 'stays in effect in your shell',
};

export function footprintOf(command: string, place: Place, facts: ShellFacts | undefined): Footprint {
  if (place.kind === 'subprocess') return NONE;
  if (place.kind === 'repl') {
    const lack = whyUnfinished(command, place.program);
    const warnings = lack ? [`This is unfinished: ${lack}.`] : [];
    return { ...NONE, warnings, faults: warnings };
  }
  const { changes, hasSteps, hasResult, restarts, isUnderstood } = shellUseOf(command, place.program, facts);
  if (changes.length === 0) return NONE;

  // A file is sourced for its functions and settings too, which a subshell would lose.
  const toContain = changes.filter(({ file, kind }) => !file || kind !== 'setting');
  if (!hasSteps || restarts || toContain.length === 0) return { ...NONE, warnings: warningsOf(changes) };

  const names = [...new Set(toContain.map(nameOf))].slice(0, MAX_NAMED).join(', ');
  const note = `runs in a subshell, to keep ${names} from your shell`;
  if (place.program !== 'fish' && isUnderstood && !hasResult) return { ...NONE, enclose: inParentheses, notes: [note] };
  if (facts?.functions.has(APART)) {
    const enclose = (text: string): string => `${APART} '${text.replaceAll("'", "'\\''")}'`;
    return { ...NONE, enclose, notes: [`${note}; only its folder and exports last`] };
  }
  const fault = `It runs in the user's own interactive shell, which ${names} would change or end. Do without, and join the steps with &&.`;
  return { ...NONE, warnings: warningsOf(changes), faults: [fault] };
}

/** A comment or a heredoc would swallow a parenthesis on the last line. */
function inParentheses(command: string): string {
  return /[#\n]/.test(command) ? `( ${command}\n)` : `( ${command} )`;
}

/** One for each kind, the gravest first. */
function warningsOf(changes: ShellChange[]): string[] {
  return Object.entries(EFFECTS).flatMap(([kind, effect]) => {
    const names = [...new Set(changes.filter((change) => change.kind === kind).map(nameOf))];
    const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '';
    if (names.length === 0) return [];
    return `${names.length > 1 ? 'Each of ' : ''}${names.slice(0, MAX_NAMED).join(', ')}${more} ${effect}.`;
  });
}

function nameOf({ text, file }: ShellChange): string {
  return file ? `${shown(text)} in ${shown(file)}` : shown(text);
}
