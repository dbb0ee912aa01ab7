import { SCROLLBACK_ROWS } from '../hooks/backlog.js';
import { commandNote } from '../hooks/records.js';
import { recordsOfPane } from '../hooks/tracker.js';
import type { Pane } from '../pane.js';
import { withoutPrivateCommands } from './private-lines.js';
import { foregroundJob, processTree } from './processes.js';
import { isInteractiveShell } from './programs.js';

/** Their own name says little. Any other program's arguments may be anything, a password too. */
const RUNNERS =
  /^(?:npm|npx|pnpm|yarn|bun|deno|node|python[\d.]*|ruby|php|make|just|cargo|go|docker|docker-compose|kubectl|terraform|git|tail|ssh|(?:ba|z|da)?sh)$/;
const PLAIN_WORD = /^[a-z][\w.:-]{0,29}$/i;
const LAST_LINE = '\n.';

/** What runs in a pane, in a few words that give away nothing of a private command. */
export async function nameOfJob(pane: Pane): Promise<string> {
  const [tree, records, screen] = await Promise.all([
    processTree(pane.pid),
    recordsOfPane(pane),
    pane.text(SCROLLBACK_ROWS),
  ]);
  const [leader] = foregroundJob(tree);
  if (!leader || isInteractiveShell(leader)) return `a ${leader?.name ?? 'shell'} prompt`;
  const last = records.at(-1);
  const isUnlisted = last?.kind === 'start' && commandNote(last).listing !== 'sure';
  if (isUnlisted || !withoutPrivateCommands(screen + LAST_LINE).endsWith(LAST_LINE)) return 'a private command';
  // npm writes its whole line over its name.
  const [name = '', ...args] = [...leader.name.split(' '), ...leader.args];
  const isValue = (at: number): boolean => /^-(?![fFm]$)[^=]*$/.test(args[at - 1] ?? '');
  const operands = args
    .filter((word, at) => !word.startsWith('-') && !isValue(at))
    .map((word) => word.replace(/^.*\//, ''));
  const told = RUNNERS.test(name) ? operands.slice(0, 2).filter((word) => PLAIN_WORD.test(word)) : [];
  return [name, ...told].join(' ');
}
