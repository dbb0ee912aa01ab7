import { currentEnvironment } from '../../config/environment.js';
import { everyKey } from '../../config/secrets.js';
import { Failure } from '../../core/failure.js';
import { localTime } from '../../core/quantities.js';
import { type Match, searchHistory } from '../../features/history/search.js';
import { printable, printableJson } from '../../privacy/control-characters.js';
import { SecretVault } from '../../privacy/secrets/vault.js';
import { EXIT } from '../exit-status.js';

export interface HistoryFlags {
  limit?: string;
  json?: boolean;
}

const MAX_LIMIT = 10_000;
const NO_SHELL = ' No history of bash, zsh, fish or atuin was found. If yours is in an unusual place, export HISTFILE.';

export async function history(args: string[], { limit = '20', json }: HistoryFlags): Promise<number> {
  if (!/^[1-9]\d*$/.test(limit) || Number(limit) > MAX_LIMIT)
    throw new Failure('usage', `--limit takes a number from 1 to ${MAX_LIMIT}, as in: panemate history --limit 50 ssh`);
  const environment = currentEnvironment();
  const words = args.flatMap((arg) => arg.split(/\s+/)).filter(Boolean);
  const vault = new SecretVault(everyKey(environment));
  const { matches, hasMore, problems, sources } = await searchHistory(words, Number(limit), environment, vault);
  const width = Math.max(0, ...matches.map((match) => leadOf(match).length));
  process.stdout.write(matches.map((match) => `${json ? asJson(match) : asRow(match, width)}\n`).join(''));
  const notes = [
    ...problems,
    hasMore && 'There are older ones. Add a word, or raise --limit.',
    matches.length === 0 && `No command holds every word.${sources.length + problems.length === 0 ? NO_SHELL : ''}`,
  ];
  for (const note of notes) if (note) process.stderr.write(`${printable(note)}\n`);
  return matches.length > 0 ? EXIT.done : EXIT.failed;
}

function leadOf({ source, timeMs }: Match): string {
  return `${timeMs ? `${localTime(new Date(timeMs))} ` : ''}${source}  `;
}

function asRow(match: Match, width: number): string {
  return leadOf(match).padEnd(width) + printable(match.command).replaceAll('\n', `\n${' '.repeat(width)}`);
}

function asJson({ command, source, timeMs }: Match): string {
  return printableJson({ time: timeMs ? new Date(timeMs).toISOString() : null, source, command });
}
