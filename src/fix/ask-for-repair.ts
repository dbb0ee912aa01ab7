import { describeActivity } from '../agent/wording/request.js';
import { type Departure, departureOf } from '../command/repair/departure.js';
import type { CommandRecord } from '../core/shell.js';
import { askForCommand, type RequestContext, type Suggestion, type Vet } from '../one-command/ask-for-command.js';
import type { SecretVault } from '../privacy/secrets/vault.js';
import { clipOutput } from '../terminal/output/clip.js';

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
): Promise<Suggestion & Pick<Departure, 'omission'>> {
  // Redacted before it is cut, since half of a secret is no longer recognised.
  const safe = (text: string): string =>
    asking.model.destination || asking.model.mayRelay ? vault.redact(text).text : text;
  const record = { ...failed, output: safe(failed.output), command: safe(failed.command) };
  const shown = describeActivity([{ commands: [record] }], asking.facts.cwd, MAX_OUTPUT_BYTES, clipOutput);
  const said = objections.map(({ command, reply }) => safe(`\nI declined \`${command}\`, and said: ${reply}`)).join('');
  const wish = `${shown}\nThat command failed. Give the command that puts it right.${said}`;
  const vet: Vet = (command) => {
    const { breach, omission } = departureOf(command, record, asking.facts);
    if (!breach && !omission) return undefined;
    const rule = said ? 'Keep to the failed command, and to what I said.' : 'Change only what caused the error.';
    return { objection: `That ${breach ?? omission}. ${rule}`, refusal: said ? undefined : breach };
  };
  const suggestion = await askForCommand(wish, asking, record.command, vet);
  const { breach, omission } = departureOf(suggestion.command, record, asking.facts);
  return { ...suggestion, omission: breach ?? omission };
}
