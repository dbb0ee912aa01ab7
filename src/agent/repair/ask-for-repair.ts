import type { CommandRecord } from '../../core/shell.js';
import type { SecretVault } from '../../privacy/secrets/vault.js';
import { clipOutput } from '../../terminal/output/clip.js';
import { type Asking, askForCommand, type Suggestion } from '../one-command/ask-for-command.js';
import { describeActivity } from '../wording/request.js';

const MAX_OUTPUT_BYTES = 2000;

export function askForRepair(failed: CommandRecord, asking: Asking, vault: SecretVault): Promise<Suggestion> {
  // Redacted before it is cut, since half of a secret is no longer recognised.
  const safe = (text: string): string => (asking.model.destination ? vault.redact(text).text : text);
  const record = { ...failed, output: safe(failed.output), command: safe(failed.command) };
  const shown = describeActivity([{ commands: [record] }], asking.facts.cwd, MAX_OUTPUT_BYTES, clipOutput);
  return askForCommand(`${shown}\nThat command failed. Give the command that puts it right.`, asking, record.command);
}
