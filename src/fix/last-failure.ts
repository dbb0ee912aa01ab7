import { oneLine } from '../agent/wording/request.js';
import { Failure } from '../core/failure.js';
import { type CommandRecord, INTERRUPTED_STATUS, type ShellFacts } from '../core/shell.js';
import type { Caller } from '../terminal/caller.js';
import { lastCommandOfCaller } from '../terminal/pane/last-command.js';

/** The hooks keep 4,200 characters of a command, so a longer record may be only its start. */
const MAX_COMMAND_LENGTH = 4000;
const NOT_FOUND_STATUS = 127;
/** Not every near name: `nix`, `mix` and `fx` are programs. */
const SLIP_FOR_FIX = /^(?:fxi|ifx|f[uo]x|fi[cz]|[dg]ix|f+i+x+|ix)(?: +--\S+)*\s*$/i;
const MAX_SLIPS = 3;

/** Throws a `Failure` when there is nothing to repair. */
export async function lastFailure(caller: Caller): Promise<CommandRecord> {
  const { facts } = caller;
  const record = await lastMeant(caller);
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

/** The last command that was no slip for `fix` itself. */
async function lastMeant(caller: Caller): Promise<CommandRecord | undefined> {
  const isSlip = ({ command, exitCode }: CommandRecord): boolean =>
    exitCode === NOT_FOUND_STATUS && SLIP_FOR_FIX.test(command);
  let record = await lastCommandOfCaller(caller);
  for (let back = 1; record && isSlip(record) && back <= MAX_SLIPS; back++) {
    record = await lastCommandOfCaller(caller, back);
  }
  if (record && isSlip(record))
    throw new Failure(
      'failed',
      `\`${oneLine(record.command)}\` is a slip for \`fix\`, and no command before it is known.`,
    );
  return record;
}

/** The status of `gti log | head` is that of `head`. */
async function hidesFailure(record: CommandRecord, facts: ShellFacts): Promise<boolean> {
  if (record.outputSeen === 'missing' || !/(?<!\|)\|(?!\|)|[;\n]/.test(record.command)) return false;
  const { repairByRule } = await import('../command/repair/repair.js');
  return (await repairByRule(record, facts)) !== undefined;
}
