import { oneLine } from '../../agent/wording/request.js';
import { currentEnvironment } from '../../config/environment.js';
import { Failure } from '../../core/failure.js';
import type { CommandRecord, ShellFacts } from '../../core/shell.js';
import { printable } from '../../privacy/control-characters.js';
import { type Caller, readCaller } from '../../terminal/caller.js';
import { lastCommandOfCaller, lastCommandOfPane } from '../../terminal/pane/last-command.js';
import { Tmux } from '../../terminal/tmux.js';
import { EXIT } from '../exit-status.js';
import type { HabitFlags } from '../habits/flags.js';
import { knownRepair, noOutputSeen } from '../habits/known-repair.js';

/** The hooks keep 4,200 characters of a command, so a longer record may be only its start. */
const MAX_COMMAND_LENGTH = 4000;

export async function fix(flags: HabitFlags & { print?: boolean }): Promise<number> {
  const caller = readCaller(flags.from, currentEnvironment());
  const failed = await lastFailure(caller);
  if (flags.print) return printRepair(failed, caller.facts, flags);
  return (await import('../habits/offer-repair.js')).offerRepair(failed, caller.facts, flags);
}

async function lastFailure({ facts, last }: Caller): Promise<CommandRecord> {
  const record = last ? { ...last, cwd: facts.cwd, output: '', outputSeen: 'missing' as const } : await recorded(facts);
  if (!record) {
    const cure = 'If one has failed here, load the hooks: `panemate init --help` shows how.';
    throw new Failure('failed', `There is no record of a command in this shell. ${cure}`);
  }
  const name = `The last command, \`${oneLine(record.command)}\`,`;
  if (record.exitCode === 0) throw new Failure('failed', `${name} succeeded, so there is nothing to fix.`);
  if (record.exitCode === EXIT.interrupted) throw new Failure('failed', `${name} was interrupted, and did not fail.`);
  if (record.command.length > MAX_COMMAND_LENGTH) {
    throw new Failure('failed', `${name} is over ${MAX_COMMAND_LENGTH} characters long. Ask the copilot about it.`);
  }
  return record;
}

/** A terminal inside a pane, such as an editor's, inherits TMUX_PANE, so the pane's command must be the caller's. */
async function recorded({ environment }: ShellFacts): Promise<CommandRecord | undefined> {
  const pane = environment.TMUX && environment.TMUX_PANE;
  const [seen, own] = await Promise.all([
    pane ? lastCommandOfPane(new Tmux(environment), pane).catch(() => undefined) : undefined,
    lastCommandOfCaller(environment),
  ]);
  return seen && (!own || own.command === seen.command) ? seen : own;
}

async function printRepair(failed: CommandRecord, facts: ShellFacts, flags: HabitFlags): Promise<number> {
  if (failed.outputSeen === 'missing') process.stderr.write(`${noOutputSeen(facts)}\n`);
  const known = await knownRepair(failed, facts);
  if (known) return print(known.command, []);
  const [{ LoneRequest }, { untilStopped }, { askForRepair }] = await Promise.all([
    import('../habits/lone-request.js'),
    import('../habits/interruption.js'),
    import('../../agent/repair/ask-for-repair.js'),
  ]);
  const request = new LoneRequest(flags, facts);
  return untilStopped(false, async (signal) => {
    const vault = await request.vault();
    const { command, warnings } = await request.ask(signal, (asking) => askForRepair(failed, asking, vault));
    return print(await request.restored(command), warnings);
  });
}

function print(command: string, warnings: string[]): number {
  for (const warning of warnings) process.stderr.write(`${printable(warning)}\n`);
  process.stdout.write(`${printable(command)}\n`);
  return EXIT.done;
}
