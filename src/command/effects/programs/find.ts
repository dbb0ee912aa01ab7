import { type Call, unfollowed } from '../call.js';
import { DEPENDS, Unknowable } from '../disk.js';
import { childOf } from '../scope.js';
import { parseExpression } from './find-expression.js';

export interface Found {
  shown: string;
  path: string;
  isFolder: boolean;
  actions: Set<string>;
  /** With those that it gains by growing older while the card waits. */
  possibleActions: Set<string>;
}

const LONGEST_WAIT_MS = 60 * 60 * 1000;

export async function find(call: Call): Promise<void> {
  const { plan, args } = call;
  const has = (pattern: RegExp): boolean => args.some(({ text }) => pattern.test(text));
  if (has(/^-(fprint|fls)/)) throw new Unknowable('this find writes a file of its own');
  if (!has(/^-delete$/)) return;
  plan.meansToDelete = true;
  // A folder's emptiness, size and time change as find deletes what it holds.
  const foldersMayFollow = has(/^-(empty|size|mtime|mmin)$/);
  for (const { path, isFolder, actions, possibleActions } of search(call)) {
    if (actions.has('-delete')) plan.delete(path, false);
    else if (possibleActions.has('-delete') || (isFolder && foldersMayFollow)) {
      await plan.inCase(() => plan.delete(path, false));
    }
  }
}

/** Everything that find visits, with the actions that it reaches there. */
export function* search(call: Call): Generator<Found> {
  const { disk } = call.plan;
  const words = call.args.map(({ text }) => text);
  const start = words.findIndex((word) => /^[-(!]/.test(word));
  const [roots, rest] = start < 0 ? [words, []] : [words.slice(0, start), words.slice(start)];
  const isSilent = rest.some((word) => /^-(delete|exec|print0?)$/.test(word));
  const { test, minDepth, maxDepth } = parseExpression(isSilent ? rest : ['(', ...rest, ')', '-print'], call.isBsd);
  const mayPrune = !rest.includes('-delete') && !rest.includes('-depth');
  const goesByAge = rest.includes('-mtime') || rest.includes('-mmin');
  const now = Date.now();

  function* visit(shown: string, path: string, depth: number): Generator<Found> {
    if (disk.isGuess(path)) throw new Unknowable(DEPENDS);
    const kind = disk.kindAt(path);
    if (kind === 'absent') return;
    const actionsAt = (time: number): Set<string> => {
      const actions = new Set<string>();
      if (depth >= minDepth) test({ shown, path, kind, now: time, actions });
      return actions;
    };
    const actions = actionsAt(now);
    const possibleActions = goesByAge ? new Set([...actions, ...actionsAt(now + LONGEST_WAIT_MS)]) : actions;
    yield { shown, path, isFolder: kind === 'folder', actions, possibleActions };
    if (kind !== 'folder' || depth >= maxDepth || (mayPrune && actions.has('-prune'))) return;
    for (const name of disk.list(path)) yield* visit(childOf(shown, name), childOf(path, name), depth + 1);
  }
  for (const root of roots.length > 0 ? roots : ['.']) if (root) yield* visit(root, unfollowed(call, root), 0);
}
