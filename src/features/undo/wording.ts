import { counted } from '../../core/quantities.js';
import type { Assessment } from '../../undo/assess.js';
import { isToldWhole, itemKeyOf, itemsOf, merged, type Namer, summarise } from '../../undo/describe.js';
import type { Selection, Skip } from '../../undo/history.js';
import { listed } from '../../undo/promise.js';
import type { UndoRecord } from '../../undo/records.js';
import type { Reverted } from '../../undo/revert.js';

export const VERBS = {
  undo: { verb: 'Undo', did: 'Undid', past: 'undone' },
  redo: { verb: 'Redo', did: 'Redid', past: 'redone' },
};

interface Asked {
  verb: keyof typeof VERBS;
  within: 'conversation' | 'project';
  isWholeTask?: boolean;
}

const MAX_NAMES = 8;
const MAX_LINES = 20;
const MAX_SKIPS = 3;

/** In the order that they were made. */
export function nameOfAll(assessments: Assessment[]): string {
  const names = assessments.map(({ record }) => record.header.name);
  return listed([...new Set(assessments[0]?.record.header.kind === 'undo' ? names : names.reverse())]);
}

/** What the user must be asked about first, each a sentence. */
export function concernsOf(selection: Selection, asked: Asked, name: Namer, blocker: UndoRecord | undefined): string[] {
  const { assessments, isForeign } = selection;
  const headers = assessments.map(({ record }) => record.header);
  // Whoever asks for the whole task means its older steps too.
  const skipped = selection.skipped.filter(
    ({ record, why }) => why || !asked.isWholeTask || record.header.task !== headers[0]?.task,
  );
  const later = [...new Set(assessments.flatMap(({ later }) => later.map(itemKeyOf)))].map(name);
  const events = assessments.flatMap(({ gitEvents }) => gitEvents);
  const elsewhere =
    asked.within === 'conversation'
      ? `This conversation has nothing to ${asked.verb}. That change was made in another.`
      : `That change was made in ${name(headers[0]?.project ?? '/')}.`;
  return [
    ...skipsInWords(skipped, asked, name),
    skipped.length > 0 && `This would ${asked.verb} ${nameOfAll(assessments)} instead.`,
    isForeign && elsewhere,
    later.length > 0 && `This overwrites later changes to ${listed(later, MAX_NAMES)}.`,
    events.length > 0 && `Since then ${listed(events)}. This puts an older state of git back over that.`,
    ...headers.flatMap(({ name, doubt, kind }) =>
      doubt && kind === 'change' ? `Some of these changes may not be from ${name}, since ${doubt}.` : [],
    ),
    ...shortfallsOf(
      assessments,
      assessments.flatMap(({ passed }) => passed),
      name,
    ),
    blocker?.header.running?.state === 'left' && `${blocker.header.name} still runs in this project.`,
  ].flatMap((concern) => concern || []);
}

export function reportOf({ assessments, skipped }: Selection, results: Reverted[], asked: Asked, name: Namer): string {
  const steps = merged(results.map(({ steps }) => steps));
  const items = isToldWhole(steps) ? [] : itemsOf(steps, name).map(({ text }) => `  ${text}`);
  const rest = items.length > MAX_LINES ? [`  and ${counted(items.length - MAX_LINES + 1, 'more file')}`] : [];
  const all = (key: 'kept' | 'imperfect'): string =>
    listed([...new Set(results.flatMap((result) => result[key]))].map(name), MAX_NAMES);
  return [
    `${VERBS[asked.verb].did} ${nameOfAll(assessments)} (${summarise(steps, name)}).`,
    ...items.slice(0, MAX_LINES - rest.length),
    ...rest,
    all('kept') && `Kept, for the other files in them: ${all('kept')}.`,
    all('imperfect') && `Back without their owner or an attribute: ${all('imperfect')}.`,
    ...shortfallsOf(
      assessments,
      results.flatMap(({ passed }) => passed),
      name,
    ),
    ...skipsInWords(skipped, asked, name),
  ]
    .filter(Boolean)
    .join('\n');
}

export function nothingToRevert({ running, skipped }: Selection, asked: Asked, name: Namer): string {
  const { verb, within } = asked;
  if (running)
    return `${running.header.name} still runs, so nothing was ${VERBS[verb].past}. Let it end or stop it, and ${verb} again.`;
  if (skipped.length > 0) return [...skipsInWords(skipped, asked, name), `There is nothing else to ${verb}.`].join(' ');
  return `There is nothing to ${verb}${within === 'conversation' ? ' in this conversation or project' : ''}.`;
}

function skipsInWords(skipped: Skip[], asked: Asked, name: Namer): string[] {
  const sentences = skipped.slice(0, MAX_SKIPS).map(({ record: { header }, why, path }, index) => {
    const subject = index === 0 && !asked.isWholeTask ? `The last step, ${header.name},` : header.name;
    if (!why) return `${subject} changed no files in ${name(header.project)}, and whatever else it did stays.`;
    return `${subject} cannot be ${VERBS[asked.verb].past}: ${path ? `${name(itemKeyOf(path))} ` : ''}${why}.`;
  });
  const rest = skipped.length - MAX_SKIPS;
  return rest > 0 ? [...sentences, `So it is with ${counted(rest, 'earlier step')}.`] : sentences;
}

/** What a revert does not take back. */
function shortfallsOf(assessments: Assessment[], passed: Assessment['passed'], name: Namer): string[] {
  const byCause = new Map<string, Set<string>>();
  for (const { change, why } of passed) {
    byCause.set(why, (byCause.get(why) ?? new Set()).add(name(itemKeyOf(change.path))));
  }
  return [
    ...assessments.flatMap(({ record: { header } }) =>
      header.obstacle ? `${header.name} may have done more than this takes back: ${header.obstacle}.` : [],
    ),
    ...[...byCause].map(([why, names]) => `Left as it is, since it ${why}: ${listed([...names], MAX_NAMES)}.`),
  ];
}
