import type { Risk } from '../../core/approval.js';
import type { ShellFacts } from '../../core/shell.js';
import { parseCommandLine } from '../syntax/parse.js';

export interface Rating {
  risk: Risk;
  /** Short phrases for a card, harshest first. */
  reasons: string[];
}

/** Rates a command line without running any of it. With no `facts` the shell is unknown, and no file is touched. */
export async function rateCommand(command: string, facts?: ShellFacts): Promise<Rating> {
  const { commands } = parseCommandLine(command, facts?.aliases);
  return { risk: 'change', reasons: commands.flatMap(({ program }) => (program ? `runs ${program}` : [])) };
}
