import { type Departure, departureOf } from '../command/repair/departure.js';
import type { CommandRecord } from '../core/shell.js';
import { askForCommand, type Vet } from '../one-command/ask-for-command.js';
import { describeCommand, masked } from '../one-command/briefing.js';
import type { Candidate } from '../one-command/judge.js';
import type { RequestContext } from '../one-command/request.js';
import type { SecretVault } from '../privacy/secrets/vault.js';

const MAX_OUTPUT_BYTES = 2000;

/** A repair that the user declined with a reply. */
export interface Objection {
  command: string;
  reply: string;
}

/**
 * A repair that departs from the failed command is sent back once. After that an omission is told, and a breach is no
 * repair, unless the user has replied and so may have asked for it.
 */
export async function askForRepair(
  failed: CommandRecord,
  asking: RequestContext,
  vault: SecretVault,
  objections: Objection[] = [],
): Promise<Candidate & Pick<Departure, 'omission'>> {
  const record = await masked(failed, asking, () => vault);
  const shown = await describeCommand(record, asking.facts, MAX_OUTPUT_BYTES);
  const said = objections.map(({ command, reply }) => `\nI declined \`${command}\`, and said: ${reply}`).join('');
  const prompt = `${shown}\nThat command failed. Give the command that puts it right.${said}`;
  const vet: Vet = (command) => {
    const { breach, omission } = departureOf(command, record, asking.facts);
    if (!breach && !omission) return undefined;
    const rule = said ? 'Keep to the failed command, and to what I said.' : 'Change only what caused the error.';
    return { objection: `That ${breach ?? omission}. ${rule}`, refusal: said ? undefined : breach };
  };
  const suggestion = await askForCommand({ prompt, failed: record.command, vet }, asking);
  const { breach, omission } = departureOf(suggestion.command, record, asking.facts);
  return { ...suggestion, omission: breach ?? omission };
}
