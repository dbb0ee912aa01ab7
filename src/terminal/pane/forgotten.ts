import { createHash } from 'node:crypto';
import type { PromptCycle } from './hooks/prompt-cycle.js';
import { findRecords, forgetRecords } from './hooks/records.js';
import { processTree } from './observe/processes.js';
import type { Pane } from './pane.js';

/** It is the pane's own, so that it outlasts this copilot and goes with the pane. */
const OPTION = '@panemate_forgotten';

export const digestOf = (line: string): string => createHash('sha256').update(line).digest('hex').slice(0, 8);

/** Keeps what the pane has shown so far from any later copilot, and from `fix` and `cmd`. */
export async function keepForgotten(
  pane: Pane,
  lines: readonly string[],
  turn: PromptCycle | undefined,
): Promise<void> {
  const unused = turn?.isAtPrompt ? { id: turn.shellId, turn: turn.number } : undefined;
  // A shell that has started another will record all of the inner one's output as one command's.
  for (const { pid } of await processTree(pane.pid)) forgetRecords(findRecords(pid, pane.tmux.environment), unused);
  await pane.attempt(['set-option', '-p', '-t', pane.id, OPTION, lines.map(digestOf).join(',')]);
}

/** The digests of the lines that were on the screen at the last `/forget`. */
export async function forgottenLines(pane: Pane): Promise<ReadonlySet<string>> {
  const [digests = ''] = (await pane.describe([OPTION])) ?? [];
  return new Set(digests.split(','));
}
