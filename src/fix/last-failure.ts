import { oneLine } from '../agent/wording/request.js';
import { Failure } from '../core/failure.js';
import { type CommandRecord, INTERRUPTED_STATUS, type ShellFacts } from '../core/shell.js';
import type { Caller } from '../terminal/caller.js';
import { lastCommandOfCaller } from '../terminal/pane/last-command.js';

/** The hooks keep 4,200 characters of a command, so a longer record may be only its start. */
const MAX_COMMAND_LENGTH = 4000;

/** Throws a `Failure` when there is nothing to repair. */
export async function lastFailure({ facts, last }: Caller): Promise<CommandRecord> {
  const record = last
    ? { ...last, cwd: facts.cwd, output: '', outputSeen: 'missing' as const }
    : await lastCommandOfCaller(facts.environment);
  if (!record) {
    const cure =
      'A private or forgotten one has none. If another has failed here, load the hooks: `panemate init --help` shows how.';
    throw new Failure('failed', `There is no record of a command in this shell. ${cure}`);
  }
  const name = `The last command, \`${oneLine(record.command)}\`,`;
  if (record.exitCode === 0 && !(await hidesFailure(record, facts))) {
    throw new Failure('failed', `${name} succeeded, so there is nothing to fix.`);
  }
  if (record.exitCode === INTERRUPTED_STATUS) throw new Failure('failed', `${name} was interrupted, and did not fail.`);
  if (record.command.length > MAX_COMMAND_LENGTH) {
    throw new Failure('failed', `${name} is over ${MAX_COMMAND_LENGTH} characters long. Ask the copilot about it.`);
  }
  return record;
}

/** The status of `gti log | head` is that of `head`. */
async function hidesFailure(record: CommandRecord, facts: ShellFacts): Promise<boolean> {
  if (record.outputSeen === 'missing' || !/(?<!\|)\|(?!\|)|[;\n]/.test(record.command)) return false;
  const { repairByRule } = await import('../command/repair/repair.js');
  return (await repairByRule(record, facts)) !== undefined;
}
