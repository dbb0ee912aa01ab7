import type { CommandLine } from './command.js';
import { parseCommandLine } from './parse.js';

/** Separators of any shell, and the start of code in a zsh glob qualifier. */
const BREAKS = /[;&(){}`\n]|\|\||(?<=\()e\W/;
const LEADING_KEYWORDS = /^(?:[\s|]|(?:if|then|else|elif|do|while|until|!)\s)+/;

/**
 * A rough second reading for a line that is not valid bash: each stretch between separators by itself, with its
 * quotes taken off. It can find what such a line holds, never prove what it lacks.
 */
export function fragmentsOf(source: string, aliases?: ReadonlyMap<string, string>): CommandLine[] {
  const stretches = source.split(BREAKS).map((text) => text.replace(/['"]/g, '').replace(LEADING_KEYWORDS, ''));
  return [...new Set(stretches)].filter(Boolean).map((text) => parseCommandLine(text, aliases));
}

/** At a zsh prompt `#` is an ordinary character unless INTERACTIVE_COMMENTS is set, so `ls # x; rm y` runs `rm`. */
export function mayRunComments(line: CommandLine, shellProgram = 'zsh'): boolean {
  return shellProgram === 'zsh' && line.comments.length > 0;
}
