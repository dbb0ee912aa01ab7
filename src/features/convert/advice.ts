import { relative } from 'node:path';
import type { Advice } from '../../agent/adviser.js';
import type { LedTurn } from '../../agent/job.js';
import type { TurnScope } from '../../agent/scope.js';
import { mentionsIn } from '../../convert/mentions.js';
import type { Plan } from '../../convert/plan.js';
import { conversionFor } from '../../convert/proposal.js';
import type { DoneReason } from '../../core/events.js';
import { counted, sizeInWords } from '../../core/quantities.js';
import type { Place, ShellFacts } from '../../core/shell.js';
import { namesInFolder, targetStats } from '../../system/names.js';
import { wishIn } from '../../text/wish.js';

const MAX_NAMED = 3;

/** Leads a conversion that is wholly understood, with no model. For the rest, the model gets a command to start from. */
export async function advise(request: string, place: Place, scope: TurnScope): Promise<Advice | undefined> {
  const isKnown = (place.kind === 'hooked' || place.kind === 'subprocess') && !place.remote;
  const wish = wishIn(request);
  if (!isKnown || scope.raw || wish === 'explanation' || !scope.thread.offeredTools.find('run_command'))
    return undefined;
  const facts = await scope.shell.facts();
  const found = facts && conversionFor(request, facts, recentFiles(scope, facts));
  if (!found) return undefined;
  const { answer, hint } = found;
  if (answer && wish === 'job' && scope.permissions.mode !== 'plan') {
    const lead = async (turn: LedTurn): Promise<DoneReason | undefined> =>
      'lack' in answer ? conclude(answer.lack, turn.scope) : carryOut(answer, facts.cwd, turn);
    return { facts: [hint], job: { facts: [], lead } };
  }
  // Another job would take "make a.md a PDF with wide margins" for an edit of that file.
  return { text: hint, job: /\b(?:and|then)\b|[,;] /i.test(request) ? undefined : { lead: async () => undefined } };
}

/** Those that the last request named or, failing that, the last exchange. */
function recentFiles({ thread }: TurnScope, facts: ShellFacts): string[] | undefined {
  const last = thread.history.findLastIndex(({ request }) => request);
  if (last < 0) return undefined;
  const gists = thread.history.slice(last).flatMap(({ gist }) => gist);
  for (const text of [thread.history[last]?.request ?? '', ...gists.slice(-4).reverse()]) {
    const { mentions } = mentionsIn(text.slice(0, 600).replaceAll('`', ' '), facts);
    const files = mentions.flatMap(({ kind, paths }) => (kind === 'files' ? paths : []));
    if (files[0]) return files;
  }
  return [];
}

/** A converter may end with 0 and have made nothing, so the files are looked at. A failure is left to the model. */
async function carryOut(
  { command, results, notes, shrinks, maxBytes = Number.POSITIVE_INFINITY }: Plan,
  cwd: string,
  { scope, call }: LedTurn,
): Promise<DoneReason | undefined> {
  const stampOf = (path: string): number | undefined => targetStats(path)?.ctimeMs;
  const stamps = results.map(({ path }) => stampOf(path));
  const sizesBefore = results.map(({ sources }) => bytesOf(sources));
  for (const message of notes) scope.emit({ type: 'notice', message });
  const run = (): ReturnType<LedTurn['call']> => call({ name: 'run_command', args: { command } });
  const first = await run();
  // One that was sent back comes again, to a card with the warning.
  const { stop, exitCode } = first.isMistake && !first.stop ? await run() : first;
  if (stop) return stop;
  const isMade = results.map(({ path }, at) => stampOf(path) !== stamps[at] && bytesOf([path]) > 0);
  const made = results.filter((_, at) => isMade[at]).map(({ path }) => path);
  const failed = results.filter((_, at) => !isMade[at]).flatMap(({ sources }) => sources);
  if (!made[0] || exitCode === undefined || (exitCode !== 0 && !failed[0])) return undefined;

  const list = (paths: string[]): string =>
    paths
      .slice(0, MAX_NAMED)
      .map((path) => relative(cwd, path))
      .join(', ') + (paths.length > MAX_NAMED ? ` and ${counted(paths.length - MAX_NAMED, 'other')}` : '');
  const before = sizesBefore.reduce((sum, size, at) => sum + (isMade[at] ? size : 0), 0);
  const sizes = `${sizeInWords(bytesOf(made))}, from ${sizeInWords(before)}`;
  const large = made.filter((path) => bytesOf([path]) > maxBytes);
  const grown = shrinks
    ? results.flatMap(({ path }, at) => (isMade[at] && bytesOf([path]) >= (sizesBefore[at] ?? 0) ? path : []))
    : [];
  const sentences = [
    `Made ${list(made)} (${sizes}).`,
    failed[0] && `Could not convert ${list(failed)}.`,
    grown[0] && `No smaller than before: ${list(grown)}.`,
    large[0] && `Still over ${sizeInWords(maxBytes)}: ${list(large)}. Ask for fewer pixels too.`,
  ];
  return conclude(sentences.filter(Boolean).join(' '), scope);
}

function bytesOf(paths: string[]): number {
  return paths.reduce((sum, path) => {
    const stats = targetStats(path);
    return (
      sum + (stats?.isDirectory() ? bytesOf(namesInFolder(path).map((name) => `${path}/${name}`)) : (stats?.size ?? 0))
    );
  }, 0);
}

function conclude(answer: string, { thread, emit }: TurnScope): DoneReason {
  const content = `[panemate: ${answer}]`;
  thread.add({ message: { role: 'user', content }, gist: [content.slice(0, 160)] });
  emit({ type: 'text', text: answer });
  emit({ type: 'reply_end', cut: false });
  return 'complete';
}
