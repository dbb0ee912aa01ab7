import type { Repair } from '../../command/repair/failed-line.js';
import { currentEnvironment } from '../../config/environment.js';
import { lastFailure } from '../../fix/last-failure.js';
import { printable } from '../../privacy/control-characters.js';
import { readCaller } from '../../terminal/caller.js';
import { EXIT } from '../exit-status.js';
import type { CallerFlags } from './flags.js';

export async function printRepair(flags: CallerFlags): Promise<number> {
  const caller = readCaller(flags.from, currentEnvironment());
  const { facts } = caller;
  // The rules load while tmux answers.
  const [failed, { knownRepair, noOutputSeen }] = await Promise.all([
    lastFailure(caller),
    import('../../fix/known-repair.js'),
  ]);
  if (failed.outputSeen === 'missing') process.stderr.write(`${noOutputSeen(facts)}\n`);
  const known = await knownRepair(failed, facts);
  if (known) return print(known, []);
  const [{ LoneRequest }, { untilStopped }, { askForRepair }] = await Promise.all([
    import('./lone-request.js'),
    import('./interruption.js'),
    import('../../fix/ask-for-repair.js'),
  ]);
  const request = new LoneRequest(flags, facts);
  return untilStopped(false, async (signal) => {
    const vault = await request.vault();
    const { command, warnings, omission } = await request.ask(signal, (asking) => askForRepair(failed, asking, vault));
    const repair = await request.restored(command);
    const { rateCommand } = await import('../../command/risk/rate.js');
    const { risk, reasons } = await rateCommand(repair, facts, { lists: request.settings.targets });
    return print(
      { command: repair, omission },
      risk === 'danger' ? [...warnings, `danger: ${reasons.join(' · ')}`] : warnings,
    );
  });
}

function print({ command, omission }: Omit<Repair, 'reason'>, warnings: string[]): number {
  if (omission) process.stderr.write(`${printable(`This ${omission}.`)}\n`);
  for (const warning of warnings) process.stderr.write(`${printable(warning)}\n`);
  process.stdout.write(`${printable(command)}\n`);
  return EXIT.done;
}
