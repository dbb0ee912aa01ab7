import type { CommandRecord } from '../../core/shell.js';
import type { SecretVault } from '../../privacy/secrets/vault.js';
import { clipOutput } from '../../terminal/output/clip.js';
import { type Asking, askForCommand, type Suggestion } from '../one-command/ask-for-command.js';
import { describeActivity } from '../wording/request.js';

const MAX_OUTPUT_BYTES = 2000;

/** A repair that the user declined with a reply. */
export interface Objection {
  command: string;
  reply: string;
}

export function askForRepair(
  failed: CommandRecord,
  asking: Asking,
  vault: SecretVault,
  objections: Objection[] = [],
): Promise<Suggestion> {
  // Redacted before it is cut, since half of a secret is no longer recognised.
  const safe = (text: string): string => (asking.model.destination ? vault.redact(text).text : text);
  const record = { ...failed, output: safe(failed.output), command: safe(failed.command) };
  const shown = describeActivity([{ commands: [record] }], asking.facts.cwd, MAX_OUTPUT_BYTES, clipOutput);
  const said = objections.map(({ command, reply }) => safe(`\nI declined \`${command}\`, and said: ${reply}`)).join('');
  const wish = `${shown}\nThat command failed. Give the command that puts it right.${said}`;
  return askForCommand(wish, asking, record.command);
}
