import { isBuiltin } from '../command/preflight/builtins.js';
import { findExecutable, pathFolders } from '../command/preflight/executables.js';
import type { ShellFacts } from '../core/shell.js';

const MAX_LINES = 5;
const QUOTED = /"[^"]*"|'[^']*'/g;
/** Many programs are English words, as in "make sure that it is there". */
const PROSE =
  /\p{L}[.!?:]$|\p{L}, |`| (?:the|is|are|was|has|not|you|your|it|this|that|to|of|sure|passed|failed)(?: |$)/u;
const NO_PROGRAM = /^(?:\.\/\S|(?:for|while|if) |[A-Z_a-z]\w*=)/;

/** The command of a reply that is nothing else. After terminal output, a small model often leaves the code block out. */
export function bareCommand(reply: string, facts: ShellFacts | undefined): string | undefined {
  const written = reply.trim().split(/\s*\n\s*/);
  const lines = written.map((line) => line.replace(/^\$ /, ''));
  const isCommand = (line: string, index: number): boolean => {
    const [program = '', ...args] = line.split(' ');
    if (PROSE.test(line.replace(QUOTED, '""'))) return false;
    if (line !== written[index] || NO_PROGRAM.test(line)) return true;
    if (!facts || args.length === 0 || !/^[a-z][\w.+-]*$/.test(program)) return false;
    return isBuiltin(program, facts.program) || findExecutable(program, pathFolders(facts)) !== undefined;
  };
  return lines.length <= MAX_LINES && lines.every(isCommand) ? lines.join('\n') : undefined;
}
