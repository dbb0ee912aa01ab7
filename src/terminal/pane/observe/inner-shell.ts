import { withoutPrivateCommands } from './private-lines.js';
import { isInteractiveShell, isRelay } from './programs.js';

const LEAVING = /^(?<prompt>.*[^\p{L}\d\s] ?)?(?:exit|logout)$/u;
/** ssh and its like add a line or two of their own. */
const LAST_LINES = 4;

/**
 * A command's output, less what was private at the prompt of a shell that it started. Any other output stays whole, since
 * a file can look like a prompt. `hadEditor` says that a line editor was seen to take the terminal.
 */
export function withoutInnerPrivate(command: string, output: string, hadEditor = false): string {
  const ending = output.trimEnd().split('\n').slice(-LAST_LINES);
  const leaving = ending.map((line) => LEAVING.exec(line.trimEnd())).find(Boolean);
  return hadEditor || leaving || startsShell(command)
    ? withoutPrivateCommands(output, leaving?.groups?.prompt)
    : output;
}

function startsShell(command: string): boolean {
  return command.split(/[;&|\n]/).some((step) => {
    const words = step.trim().split(/\s+/);
    const [path = '', ...args] = words.slice(
      words.findIndex((word) => !/^(?:\w+=.*|env|exec|command|time)$/.test(word)),
    );
    const program = { name: path.slice(path.lastIndexOf('/') + 1), args };
    return isRelay(program) || isInteractiveShell(program);
  });
}
