import { statSync } from 'node:fs';
import { stateFolder } from '../../config/paths.js';
import { codeOf, messageOf } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';
import type { SecretVault } from '../../privacy/secrets/vault.js';
import { blocksFromEnd } from '../../store/blocks.js';
import { stepsTaken } from '../../store/steps.js';
import { type Entry, FORMATS, type ShellName } from './formats.js';
import { type HistoryPlace, historyPlaces } from './places.js';

export interface Match extends Entry {
  source: HistoryPlace['source'] | 'panemate';
}

export interface HistorySearch {
  /** The latest first, each command once, with placeholders for its secrets. */
  matches: Match[];
  hasMore: boolean;
  /** A sentence for each history that could not be read. */
  problems: string[];
  /** The programs whose history was there to be searched. */
  sources: string[];
}

interface Candidate extends Entry {
  /** The lines around it, which can show that it holds a secret: a line of a pasted key looks like nothing alone. */
  surroundings?(): string;
}

const NEIGHBOURS = 64;
/** How far apart undated matches are taken to be, going back from their file's last change. */
const UNDATED_GAP_MS = 3_600_000;

/** Finds the commands that hold every word, as plain text in any case. */
export async function searchHistory(
  wanted: readonly string[],
  limit: number,
  environment: Environment,
  vault: SecretVault,
): Promise<HistorySearch> {
  const words = wanted.map((word) => word.toLowerCase());
  const found: (Match & { order: number })[] = [];
  const [problems, sources] = [new Set<string>(), new Set<string>()];
  const state = stateFolder(environment);
  for (const { source, path } of [{ source: 'panemate', path: state } as const, ...historyPlaces(environment)]) {
    try {
      const stats = statSync(path);
      // HISTFILE=/dev/null is how a history is turned off.
      if (stats.isCharacterDevice()) continue;
      if (source !== 'panemate' && !stats.isFile()) throw new Error('it is not an ordinary file');
      let order = stats.mtimeMs + UNDATED_GAP_MS;
      for (const entry of matchesIn(await candidatesIn(source, path, words), words, limit + 1, vault)) {
        order = entry.timeMs ?? order - UNDATED_GAP_MS;
        found.push({ ...entry, source, order });
      }
      if (source !== 'panemate') sources.add(source);
    } catch (error) {
      if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') continue;
      const cure = codeOf(error) === 'EACCES' ? 'Check its permissions.' : 'Repair it, or move it away.';
      problems.add(`The history of ${source}, ${path}, cannot be read (${messageOf(error)}). ${cure}`);
    }
  }
  const matches = new Map<string, Match>();
  for (const { command: masked, timeMs, source } of found.sort((a, b) => b.order - a.order)) {
    // Again, since one command can show that a value in another is a secret.
    const command = vault.redact(masked).text;
    if (!matches.has(command) && holdsAll(command, words)) matches.set(command, { command, timeMs, source });
  }
  const all = [...matches.values()];
  return { matches: all.slice(0, limit), hasMore: all.length > limit, problems: [...problems], sources: [...sources] };
}

function holdsAll(text: string, words: readonly string[]): boolean {
  const lowered = text.toLowerCase();
  return words.every((word) => lowered.includes(word));
}

/** A word must be in what is shown, or a search could guess a secret letter by letter. */
function* matchesIn(all: Iterable<Candidate>, words: string[], count: number, vault: SecretVault): Generator<Entry> {
  const seen = new Set<string>();
  let [given, learnt] = [0, ''];
  for (const { command: raw, timeMs, surroundings } of all) {
    // A leading space keeps a command private, also where the shell has saved it.
    if (!/^\S/.test(raw) || seen.has(raw) || !holdsAll(raw, words)) continue;
    seen.add(raw);
    const around = surroundings?.() ?? '';
    if (around !== learnt) vault.learn(around);
    learnt = around;
    const command = vault.redact(raw.trimEnd()).text;
    if (!holdsAll(command, words)) continue;
    yield { command, timeMs: Number.isNaN(new Date(timeMs ?? Number.NaN).getTime()) ? undefined : timeMs };
    if (++given === count) return;
  }
}

async function candidatesIn(source: Match['source'], path: string, words: string[]): Promise<Iterable<Candidate>> {
  if (source === 'atuin') return (await import('./atuin.js')).atuinEntries(path, words);
  // These are the same in a file as in the command, so a block that lacks one need not be parsed.
  const pieces = words.flatMap((word) => word.split(/[\\"\p{Cc}]/u));
  const mayHold = (text: string): boolean => holdsAll(text, pieces);
  return source === 'panemate' ? commandsRun(path, mayHold) : shellEntries(source, path, mayHold);
}

function* commandsRun(folder: string, mayHold: (text: string) => boolean): Generator<Candidate> {
  for (const { command, time } of stepsTaken(folder, mayHold))
    if (typeof command === 'string') yield { command, timeMs: Date.parse(time) };
}

function* shellEntries(shell: ShellName, path: string, mayHold: (text: string) => boolean): Generator<Candidate> {
  const { recordStarts, decode, parse } = FORMATS[shell];
  for (const block of blocksFromEnd(path, recordStarts)) {
    const text = decode(block);
    if (!mayHold(text)) continue;
    // A crash leaves a run of NULs.
    const entries = parse(text.replace(/^\ufeff|\0+|\r(?=\n)/g, ''));
    for (let at = entries.length - 1; at >= 0; at--) {
      const { command, timeMs } = entries[at] as Entry;
      const near = at - (at % NEIGHBOURS);
      const surroundings = (): string =>
        entries
          .slice(Math.max(0, near - NEIGHBOURS), near + 2 * NEIGHBOURS)
          .map((entry) => entry.command)
          .join('\n');
      yield { command, timeMs, surroundings };
    }
  }
}
