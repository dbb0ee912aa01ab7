import type { Advice } from '../../agent/adviser.js';
import type { Job } from '../../agent/job.js';
import { workspaceAt } from '../../agent/workspace.js';
import { describeFolder } from '../../facts/glance.js';
import { namedIn } from '../../facts/named.js';
import { Workspace } from '../../facts/workspace.js';
import { wishIn } from '../../text/wish.js';
import { clausesOf, isOrder, isRemark } from './clauses.js';
import { commit, isAboutMessage, onlyPreparesCommit } from './commit/commit.js';
import { asksForCommit, describesWish } from './cues.js';
import { answerFromData, DATA } from './data/data.js';
import { edit } from './edit/edit.js';
import { rename } from './edit/rename.js';
import { fix } from './fix.js';
import { Leader, type Recent } from './leader.js';
import { plan, planOfAnyLength } from './plan/plan.js';
import { type Asked, type Kind, type Outcome, previousRequest, type Work } from './situation.js';

/** A part of a request, and the kinds of job that it may be. */
interface Part {
  request: string;
  kinds: Kind[];
}

/** `before` is what the last request's job worked on. */
export async function adviseJob(asked: Asked, before: Recent): Promise<Advice | undefined> {
  const { request, scope } = asked;
  const earlier = { ...asked, recent: before };
  const workspace = await workspaceFor(asked);
  if (!workspace) return undefined;

  // An ordinary turn leaves no note, and neither does one of an earlier `ask`.
  if (!earlier.recent.edited && !earlier.recent.data) {
    const named = await namedIn(previousRequest(scope), workspace);
    const files = named.likely ? [named.likely] : named.files;
    earlier.recent = { edited: files, data: files.find((path) => DATA.test(path)) };
  }

  for (const [first, ...later] of waysToPart(asked)) {
    const work = first && (await workFor(first, earlier, workspace));
    if (work) return { job: jobOf(work, later, asked, workspace) };
  }
  return wishIn(request) === 'job' ? bearings(asked, workspace) : undefined;
}

/** Undefined where no job may lead. */
export async function workspaceFor({ request, place, scope }: Asked): Promise<Workspace | undefined> {
  const canRun = scope.thread.offeredTools.find('run_command') && place.kind !== 'hookless';
  return canRun && !/method|explanation/.test(wishIn(request)) ? workspaceAt(place, scope) : undefined;
}

/** Told of nothing that exists, a small model invents a path. */
async function bearings({ request, piped, scope }: Asked, workspace: Workspace): Promise<Advice | undefined> {
  if (piped || !workspace.root || scope.thread.failures.open[0] || !workspace.kindOf(workspace.cwd)) return undefined;
  const { files, folders, likely, hasHidden } = await namedIn(request, workspace);
  if (files[0] || folders[0] || likely || hasHidden) return undefined;
  const listing = await describeFolder(workspace.cwd, workspace);
  const isNew = listing && !scope.thread.history.some(({ message }) => message.content.includes(listing));
  return isNew ? { facts: [listing] } : undefined;
}

/** Each later part is looked at only when the one before it has succeeded. */
export function jobOf(work: Work, later: Part[], asked: Asked, workspace: Workspace): Job {
  const { scope, recent } = asked;
  const leadAll = async (leader: Leader): Promise<Outcome> => {
    let outcome = await work.lead(leader);
    for (const part of later) {
      if (outcome !== 'succeeded') break;
      // Another part may be what mends them, as when it updates the callers.
      if (leader.hasNewErrors && part.kinds.includes(commit))
        return leader.conclude('failed', 'Nothing is committed, because of the new errors.');
      // The last part has changed the files, and perhaps the folder.
      const now = await scope.shell.place();
      const fresh = new Workspace(now.cwd ?? workspace.cwd, workspace.environment, scope.signal);
      const next = await workFor(part, { ...asked, place: now, isSequel: true }, fresh);
      leader.tell(`Next: ${part.request}`, next);
      outcome = await next?.lead(leader);
    }
    return outcome;
  };
  return {
    ...work,
    async lead(turn) {
      const outcome = await leadAll(new Leader(turn, recent));
      return outcome === 'succeeded' || outcome === 'failed' ? 'complete' : outcome;
    },
  };
}

/** The best first. A commit is a part of its own, since its message must wait for the work before it. */
function waysToPart({ request, piped, scope }: Asked): Part[][] {
  if (scope.permissions.mode === 'plan') return [];
  if (piped) return [[{ request, kinds: [fix] }]];
  const clauses = clausesOf(request);
  const at = clauses.findIndex(asksForCommit);
  if (at < 0)
    return [
      [{ request, kinds: [fix, rename, answerFromData, edit] }],
      ...editAndRest(clauses),
      ...restAndEdit(clauses),
      [{ request, kinds: [plan] }],
    ];
  let [from, to] = [at, at + 1];
  while (onlyPreparesCommit(clauses[from - 1] ?? '')) from--;
  while (onlyPreparesCommit(clauses[to] ?? '') || isAboutMessage(clauses[to] ?? '')) to++;
  const before = clauses.slice(0, from);
  // In "the notes are private, so commit the rest", the remark says what stays out.
  const spared =
    before[0] && /\b(?:the rest|everything else)$/i.test(clauses[at] ?? '') ? [`not ${before.join(', ')}`] : [];
  const ending = [
    ...partOf([...clauses.slice(from, to), ...spared], commit),
    ...partOf(clauses.slice(to), planOfAnyLength),
  ];
  const areRemarks =
    before.every((clause) => isRemark(clause) && !describesWish(clause)) ||
    (/\bnew branch\b/.test(clauses[at] ?? '') && !before.some(isOrder));
  const starts = [partOf(before, fix, rename, edit), ...editAndRest(before), partOf(before, planOfAnyLength)];
  return (areRemarks ? [[]] : starts).map((start) => [...start, ...ending]);
}

/** For "change the port, then restart it". */
function editAndRest([first = '', ...rest]: string[]): Part[][] {
  return rest[0] && isOrder(first)
    ? [[...partOf([first], fix, rename, edit), ...partOf(rest, rename, edit, planOfAnyLength)]]
    : [];
}

/** For "move the pictures, and update the links in index.md". In a plan that would be a `sed` for text not yet seen. */
function restAndEdit(clauses: string[]): Part[][] {
  const [front, last = ''] = [clauses.slice(0, -1), clauses.at(-1)];
  const isEdit = /^(?:update|change|adjust|correct|set|bump) .*\bin \S+\.\w/i.test(last);
  return isEdit && isOrder(front[0] ?? '')
    ? [[...partOf(front, planOfAnyLength), ...partOf([last], edit, planOfAnyLength)]]
    : [];
}

function partOf(clauses: string[], ...kinds: Kind[]): Part[] {
  return clauses[0] ? [{ request: clauses.join(', then '), kinds }] : [];
}

export async function workFor({ request, kinds }: Part, asked: Asked, workspace: Workspace): Promise<Work | undefined> {
  const situation = { ...asked, request, workspace, named: await namedIn(request, workspace) };
  for (const kind of kinds) {
    const work = await kind(situation);
    if (work) return work;
  }
  return undefined;
}
